package sql

import (
	"maps"
	"slices"
	"strings"

	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql/syntax"
)

// typeKinds has each name of each type.
var typeKinds = func() map[string]plan.Kind {
	kinds := map[string]plan.Kind{}
	for kind, names := range map[plan.Kind]string{
		plan.Bool:        "boolean bool logical",
		plan.Int8:        "tinyint int1",
		plan.Int16:       "smallint int2 int16 short",
		plan.Int32:       "integer int int4 int32 signed integral",
		plan.Int64:       "bigint int8 int64 long oid",
		plan.Int128:      "hugeint int128",
		plan.Uint8:       "utinyint uint8",
		plan.Uint16:      "usmallint uint16",
		plan.Uint32:      "uinteger uint32",
		plan.Uint64:      "ubigint uint64",
		plan.Decimal:     "decimal dec numeric",
		plan.Float32:     "float float4 real",
		plan.Float64:     "double float8",
		plan.String:      "varchar char bpchar nvarchar string text",
		plan.Date:        "date",
		plan.Timestamp:   "timestamp datetime timestamp_us",
		plan.Interval:    "interval",
		plan.TimestampTZ: "timestamptz",
		plan.Time:        "time",
		plan.UUID:        "uuid guid",
		plan.JSON:        "json",
		plan.Blob:        "blob bytea binary varbinary",
		plan.Null:        "null",
	} {
		for name := range strings.FieldsSeq(names) {
			kinds[name] = kind
		}
	}
	return kinds
}()

// otherTypes are those of DuckDB that gqe lacks.
var otherTypes = strings.Fields(`timetz time_ns timestamp_s timestamp_ms timestamp_ns uhugeint uint128 bignum
	varint bit bitstring variant geometry list`)

func nestedType(t syntax.Type) plan.Type {
	members := mapped(t.Members, func(m syntax.Member) plan.Member { return plan.Member{Name: m.Name.Text, Type: typeNamed(m.Type)} })
	switch t.Name {
	case "":
		if t.Params != nil {
			refuse(t.Pos(), "an array of fixed size is not supported; leave out the size to make it a list")
		}
		return plan.ListOf(members[0].Type)
	case "MAP":
		if len(members) != 2 {
			fail(t.Pos(), "a MAP takes two types: that of its keys and that of its values")
		}
		return plan.MapOf(members[0].Type, members[1].Type)
	}
	seen := map[string]bool{}
	for _, m := range t.Members {
		key := syntax.Fold(m.Name.Text)
		if seen[key] {
			fail(m.Name.Pos(), "a struct has two members called %q; rename one", m.Name.Text)
		}
		seen[key] = key != ""
	}
	return plan.StructOf(members...)
}

func typeNamed(t syntax.Type) plan.Type {
	if t.Members != nil {
		return nestedType(t)
	}
	key, pos := strings.Replace(syntax.Fold(t.Name), " with time zone", "tz", 1), t.Pos()
	kind, known := typeKinds[key]
	switch {
	case slices.Contains(otherTypes, key):
		refuse(pos, "the type %s is not supported", strings.ToUpper(key))
	case !known:
		fail(pos, "no type %q%s", t.Name, suggest(t.Name, slices.Sorted(maps.Keys(typeKinds)), ""))
	case kind == plan.Decimal:
		return decimalType(t)
	case len(t.Params) == 0:
	case len(t.Params) > 1:
		fail(pos, "the type %s does not take %d parameters", t.Name, len(t.Params))
	case kind == plan.String: // the length is not enforced
	case key == "float":
		bits := t.Params[0]
		if bits < 1 || bits > 53 {
			fail(pos, "the precision of a FLOAT must be from 1 to 53 bits")
		}
		if bits > 24 {
			kind = plan.Float64
		}
	case kind == plan.Timestamp || kind == plan.TimestampTZ:
		if t.Params[0] < 4 || t.Params[0] > 6 {
			refuse(pos, "a TIMESTAMP in another unit than microseconds is not supported")
		}
	default:
		fail(pos, "the type %s takes no parameters", t.Name)
	}
	return plan.Of(kind)
}

func decimalType(t syntax.Type) plan.Type {
	if len(t.Params) == 0 {
		return plan.DecimalOf(18, 3)
	}
	precision, scale := t.Params[0], 0
	if len(t.Params) > 1 {
		scale = t.Params[1]
	}
	if len(t.Params) > 2 || precision < 1 || precision > plan.MaxPrecision || scale > precision {
		fail(t.Pos(), "a DECIMAL takes a precision from 1 to %d, and a scale from 0 to the precision", plan.MaxPrecision)
	}
	return plan.DecimalOf(precision, scale)
}
