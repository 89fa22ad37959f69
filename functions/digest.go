package functions

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file has the digests, and the function hash. That gives DuckDB's numbers, so that samples and buckets made with
// it stay the same. The engine's own hash tables use another.

const (
	hashFactor = 0xD6E8FEB86659FD93
	hashOfNull = 0xBF58476D1CE4E5B9 - 1<<64
)

var (
	md5Of = try1("md5", "digest.cuh", "", func(c *Call, s string) (string, error) {
		sum := md5.Sum([]byte(s))
		return c.inHex(sum[:])
	})
	sha1Of = try1("sha1", "digest.cuh", "", func(c *Call, s string) (string, error) {
		sum := sha1.Sum([]byte(s))
		return c.inHex(sum[:])
	})
	sha256Of = try1("sha256", "digest.cuh", "", func(c *Call, s string) (string, error) {
		sum := sha256.Sum256([]byte(s))
		return c.inHex(sum[:])
	})
	// digestHalf reads the first or second 8 bytes of a digest, with the lowest first.
	digestHalf = map2("digest_half", "digest.cuh", func(digits string, half int64) (v int64) {
		for at := 16*half + 14; at >= 16*half; at -= 2 {
			v = v<<8 | int64(byte(draft.Unhex(digits, int(at), 2)))
		}
		return v
	})

	hashInteger = map2("hash_integer", "digest.cuh", func(v wide.Int, bits int64) int64 {
		switch {
		case bits > 64:
			return scrambled(v.Lo) ^ scrambled(uint64(v.Hi))
		case bits == 64:
			return scrambled(v.Lo)
		}
		return scrambled(v.Lo & math.MaxUint32)
	})
	hashFloat = map2("hash_float", "digest.cuh", func(v float64, bits int64) int64 {
		if math.IsNaN(v) {
			v = math.Float64frombits(0x7FF8 << 48)
		}
		switch {
		case v == 0:
			return 0
		case bits == 32:
			return scrambled(uint64(math.Float32bits(float32(v))))
		}
		return scrambled(math.Float64bits(v))
	})
	hashBytes = map1("hash_bytes", "digest.cuh", func(s string) int64 {
		h := 0xE17A1465 ^ uint64(len(s))*0xC6A4A7935BD1E995
		for ; s != ""; s = s[min(8, len(s)):] {
			var next [8]byte
			copy(next[:], s)
			h = (h ^ binary.LittleEndian.Uint64(next[:])) * hashFactor
		}
		return scrambled(h)
	})
	hashPair = map2("hash_pair", "digest.cuh", func(a, b int64) int64 { return int64(stirred(uint64(a))) ^ b })
)

func (c *Call) inHex(sum []byte) (string, error) {
	return c.build(2*len(sum), func(out []byte) []byte { return hex.AppendEncode(out, sum) })
}

func stirred(x uint64) uint64 { return (x ^ x>>32) * hashFactor }

func scrambled(x uint64) int64 {
	x = stirred(stirred(x))
	return int64(x ^ x>>32)
}

func init() {
	digest := func(k *Kernel) []overload {
		return takes(anyKind).gives(plan.String).runs(k).over(plan.String, plan.Blob)
	}
	encodings.declare("md5", "The MD5 digest, in hexadecimal.", digest(md5Of)...)
	encodings.declare("sha1", "The SHA-1 digest, in hexadecimal.", digest(sha1Of)...)
	encodings.declare("sha256", "The SHA-256 digest, in hexadecimal.", digest(sha256Of)...)
	half := func(which int64) []overload {
		return takes(anyKind).gives(plan.Uint64).expands(func(e *plan.Expr) *plan.Expr {
			return unsignedOf(digestHalf.of(bigint, md5Of.of(varchar, e.Args[0]), num(which)))
		}).over(plan.String, plan.Blob)
	}
	encodings.declare("md5_number_upper", "The first 8 bytes of the MD5 digest, as a number.", half(0)...)
	encodings.declare("md5_number_lower", "The last 8 bytes of the MD5 digest, as a number.", half(1)...)
	encodings.declare("hash", "A hash of the arguments, NULLs too. It is DuckDB's, but for intervals and nested values.",
		takes(anyKind).orMore().gives(plan.Uint64).expands(func(e *plan.Expr) *plan.Expr {
			h := hashOf(e.Args[0])
			for _, a := range e.Args[1:] {
				h = hashPair.of(bigint, h, hashOf(a))
			}
			return unsignedOf(h)
		}))
	generatedHeaders["digest_table.cuh"] = digestTable
}

func hashOf(x *plan.Expr) *plan.Expr {
	var h *plan.Expr
	switch t, r := x.Type, x.Type.Range(); {
	case t.Kind == plan.Null:
		return num(hashOfNull)
	case t.HeldAsBytes():
		h = hashBytes.of(bigint, x)
	case t.IsFloat():
		h = hashFloat.of(bigint, x, floatBits(t))
	case t.Kind == plan.Bool:
		h = hashInteger.of(bigint, oneIf(x), num(32))
	case r.Within(wide.Range32) || t.Kind == plan.Uint32:
		h = hashInteger.of(bigint, x, num(32))
	case r.Within(wide.Range64) || t.Kind == plan.Uint64:
		h = hashInteger.of(bigint, x, num(64))
	default:
		h = hashInteger.of(bigint, OrderKey(x), num(128))
	}
	return plan.Call(plan.OpCoalesce, bigint, h, num(hashOfNull))
}

// digestTable has the first 32 bits after the point of sines, and of the cube roots of primes.
func digestTable() string {
	var sines, roots strings.Builder
	for i, prime := 1, int64(2); i <= 64; i, prime = i+1, prime+1 {
		for !big.NewInt(prime).ProbablyPrime(0) {
			prime++
		}
		fmt.Fprintf(&sines, "%du,", uint32(math.Abs(math.Sin(float64(i)))*0x1p32))
		fmt.Fprintf(&roots, "%du,", uint32(uint64(math.Cbrt(float64(prime))*0x1p32)))
	}
	return "namespace gqe {\nstatic __device__ const u32 MD5_SINES[] = {" + sines.String() + "};\n" +
		"static __device__ const u32 SHA256_ROOTS[] = {" + roots.String() + "};\n}\n"
}
