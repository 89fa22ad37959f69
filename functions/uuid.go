package functions

import (
	"math"

	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

var (
	formatUUID = try1("format_uuid", "encode.cuh", "", func(c *Call, v wide.Int) (string, error) {
		return spelled(c, plan.Of(plan.UUID), plan.Value{Int: v})
	})
	parseUUID = parser("parse_uuid", "encode.cuh", "a UUID, which has 32 hexadecimal digits", spell.ParseUUID)

	uuidBytes = try1("uuid_bytes", "encode.cuh", "", func(c *Call, v wide.Int) (string, error) {
		return c.build(16, func(out []byte) []byte { return spell.AppendUUIDBytes(out, v) })
	})
	uuidOfBytes = try1("uuid_of_bytes", "encode.cuh", "only a BLOB of 16 bytes is a UUID", func(_ *Call, s string) (wide.Int, error) {
		if len(s) != 16 {
			return wide.Int{}, errRow
		}
		return spell.UUIDOf([]byte(s)), nil
	})

	// makeUUID sets the version, and the variant of RFC 9562, in 128 bits.
	makeUUID = map3("make_uuid", "encode.cuh", func(high, low, version int64) wide.Int {
		return wide.Int{Hi: (high&^0xF000 | version<<12) ^ math.MinInt64, Lo: uint64(low)>>2 | 1<<63}
	})
	uuidVersion = map1("uuid_version", "encode.cuh", func(v wide.Int) int64 { return v.Hi >> 12 & 15 }).between(0, 15)
	uuidMicros  = try1("uuid_micros", "encode.cuh", "only a UUID of version 7 has a timestamp", func(_ *Call, v wide.Int) (int64, error) {
		return check(int64(uint64(v.Hi^math.MinInt64)>>16)*1000, v.Hi>>12&15 == 7)
	})
)

func init() {
	declareCast(plan.UUID, plan.String, through(formatUUID))
	declareCast(plan.String, plan.UUID, through(parseUUID))
	declareCast(plan.UUID, plan.Blob, through(uuidBytes))
	declareCast(plan.Blob, plan.UUID, through(uuidOfBytes))

	// The random bits are arguments, so that the optimizer sees them.
	encodings.declare("uuid_from_bits", "The UUID of a version that has these high and low bits. DuckDB has no such function.",
		takes(plan.Int64, plan.Int64, plan.Int64).gives(plan.UUID).runs(makeUUID))
	encodings.declare("uuid, gen_random_uuid, uuidv4", "A random UUID of version 4, fresh for each row. It is not fit to be a secret.",
		takes().gives(plan.UUID).becomes(func(*plan.Expr) *plan.Expr { return callOf("uuid_from_bits", randomBits(), randomBits(), num(4)) }))

	encodings.declare("uuidv7", "A random UUID of version 7, which has the time at which the statement started.",
		takes().gives(plan.UUID).becomes(func(*plan.Expr) *plan.Expr {
			high := plus(times(callOf("epoch_ms", callOf(clockNow)), num(1<<16)), callOf("&", randomBits(), num(1<<16-1)))
			return callOf("uuid_from_bits", high, randomBits(), num(7))
		}))

	one := takes(plan.UUID)
	encodings.declare("uuid_extract_version", "The version of a UUID.", one.gives(plan.Uint32).runs(uuidVersion))
	encodings.declare("uuid_extract_timestamp", "When a UUID of version 7 was made.", one.gives(plan.TimestampTZ).runs(uuidMicros))
}
