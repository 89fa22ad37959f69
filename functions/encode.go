package functions

import (
	"encoding/base64"
	"math/bits"
	"strings"

	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// This file has the functions that write bytes and numbers in other digits, and read them back.

const encodings topic = "Encodings, BLOB and UUID"

const baseDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"

var (
	// toDigits and fromDigits take how many bits a digit stands for: 1 or 4.
	toDigits = draft2("to_digits", "encode.cuh", "", func(w *draft.Writer, s string, width int64) bool {
		for _, b := range []byte(s) {
			for shift := 8 - width; shift >= 0; shift -= width {
				w.Byte(baseDigits[b>>shift&(1<<width-1)])
			}
		}
		return true
	})
	fromDigits = draft2("from_digits", "encode.cuh", "a string has a character that is not a digit of its base",
		func(w *draft.Writer, s string, width int64) bool {
			var b byte
			for i := range len(s) {
				v := draft.Digit(s[i])
				if v>>width != 0 {
					return false
				}
				if b = b<<width | byte(v); int64(len(s)-1-i)*width%8 == 0 {
					w.Byte(b)
				}
			}
			return true
		})
	// inBase takes its number as unsigned.
	inBase = draft3("in_base", "encode.cuh", "to_base needs a radix from 2 to 36, and a length from 0 to 64",
		func(w *draft.Writer, v wide.Int, radix, width int64) bool {
			if radix < 2 || radix > 36 || width < 0 || width > 64 {
				return false
			}
			var digits [128]byte
			at := len(digits)
			for high, low := uint64(v.Hi), v.Lo; high|low != 0 || len(digits)-at < max(int(width), 1); high /= uint64(radix) {
				var digit uint64
				low, digit = bits.Div64(high%uint64(radix), low, uint64(radix))
				at--
				digits[at] = baseDigits[digit]
			}
			w.Bytes(digits[at:])
			return true
		})
	asUnsigned = map1("as_unsigned", "encode.cuh", func(v int64) wide.Int { return wide.FromUint(uint64(v)) })

	toBase64 = try1("to_base64", "encode.cuh", tooLong, func(c *Call, s string) (string, error) {
		size := base64.StdEncoding.EncodedLen(len(s))
		if size > longestResult {
			return "", errRow
		}
		return c.build(size, func(out []byte) []byte { return base64.StdEncoding.AppendEncode(out, []byte(s)) })
	})
	fromBase64 = draft1("from_base64", "encode.cuh", "could not decode a string as base64", func(w *draft.Writer, s string) bool {
		decoded, err := base64.StdEncoding.DecodeString(s)
		w.Bytes(decoded)
		return err == nil && !strings.ContainsAny(s, "\r\n")
	})

	urlEncode = draft1("url_encode", "encode.cuh", "", func(w *draft.Writer, s string) bool {
		for _, c := range []byte(s) {
			if isAlphanumeric(c) || strings.IndexByte("_-~.", c) >= 0 {
				w.Byte(c)
			} else {
				w.Byte('%')
				w.Hex(c)
			}
		}
		return true
	})
	urlDecode = draft1("url_decode", "encode.cuh", "", func(w *draft.Writer, s string) bool {
		for i := 0; i < len(s); i++ {
			c := s[i]
			if c == '%' && draft.Unhex(s, i+1, 2) >= 0 {
				c, i = byte(draft.Unhex(s, i+1, 2)), i+2
			}
			w.Byte(c)
		}
		return true
	})
)

// unsignedOf is the UBIGINT that has a BIGINT's bits.
func unsignedOf(x *plan.Expr) *plan.Expr { return asUnsigned.of(plan.Of(plan.Uint64), x) }

// inDigits are the overloads of hex or bin.
func inDigits(width int64, kinds ...plan.Kind) []overload {
	return takes(anyKind).gives(plan.String).expands(func(e *plan.Expr) *plan.Expr {
		x := e.Args[0]
		if x.Type.HeldAsBytes() {
			return toDigits.of(varchar, x, num(width))
		}
		if x.Type == bigint {
			x = unsignedOf(x)
		}
		return inBase.of(varchar, x, num(1<<width), num(0))
	}).over(append(kinds, plan.Int64, plan.Uint64, plan.Int128)...)
}

func init() {
	one := takes(plan.String)
	undone := func(width int64) overload {
		return one.gives(plan.Blob).expands(func(e *plan.Expr) *plan.Expr { return fromDigits.of(e.Type, e.Args[0], num(width)) })
	}
	encodings.declare("hex, to_hex", "Bytes or a number in hexadecimal.", inDigits(4, plan.String, plan.Blob)...)
	encodings.declare("bin, to_binary", "Bytes or a number in binary.", inDigits(1, plan.String)...)
	encodings.declare("unhex, from_hex", "The bytes that hexadecimal digits stand for.", undone(4))
	encodings.declare("unbin, from_binary", "The bytes that binary digits stand for.", undone(1))

	toBase := func(e *plan.Expr) *plan.Expr {
		negative := plan.Call(plan.OpFail, varchar, plan.StringLit("to_base takes no negative number"))
		return when(versusZero(plan.OpLt, e.Args[0]), negative, inBase.of(varchar, append(e.Args[:len(e.Args):len(e.Args)], num(0))[:3]...))
	}
	encodings.declare("to_base", "A number in a radix from 2 to 36, with at least so many digits.",
		takes(plan.Int64, plan.Int32).gives(plan.String).expands(toBase), takes(plan.Int64, plan.Int32, plan.Int32).gives(plan.String).expands(toBase))
	encodings.declare("to_base64, base64", "Bytes in base 64.", takes(plan.Blob).gives(plan.String).runs(toBase64))
	encodings.declare("from_base64", "The bytes that base 64 stands for.", one.gives(plan.Blob).runs(fromBase64))
	encodings.declare("url_encode", "Writes each byte but letters, digits and `_-~.` as `%XX`.", one.gives(plan.String).runs(urlEncode))
	encodings.declare("url_decode", "Undoes `%XX`. A `+` stays.", one.gives(plan.String).expands(func(e *plan.Expr) *plan.Expr {
		return checkedUTF8.of(varchar, urlDecode.of(rawBytes, e.Args[0]))
	}))
}
