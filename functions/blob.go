package functions

import (
	"strings"
	"unicode/utf8"

	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

var (
	formatBlob = draft1("format_blob", "encode.cuh", "", func(w *draft.Writer, s string) bool {
		const step = 64
		var room [4 * step]byte
		for ; s != ""; s = s[min(step, len(s)):] {
			w.Bytes(spell.Append(room[:0], rawBytes, plan.Value{Str: s[:min(step, len(s))]}))
		}
		return true
	})
	parseBlob = draft1("parse_blob", "encode.cuh", unreadable(`a BLOB, which has \xHH for a backslash and for each byte beyond ASCII`),
		func(w *draft.Writer, s string) bool {
			for i := 0; i < len(s); i++ {
				c := int(s[i])
				if c >= utf8.RuneSelf {
					return false
				}
				if c == '\\' {
					if c = draft.Unhex(s, i+2, 2); c < 0 || s[i+1] != 'x' {
						return false
					}
					i += 3
				}
				w.Byte(byte(c))
			}
			return true
		})

	checkedUTF8 = try1("checked_utf8", "encode.cuh", "the decoded bytes are not valid UTF-8", func(_ *Call, s string) (string, error) {
		return check(s, utf8.ValidString(s))
	})
	mendedUTF8 = draft2("mended_utf8", "encode.cuh", "", func(w *draft.Writer, s, with string) bool {
		for s != "" {
			r, size := utf8.DecodeRuneInString(s)
			if r == utf8.RuneError && size == 1 {
				w.Text(with)
			} else {
				w.Text(s[:size])
			}
			s = s[size:]
		}
		return true
	})
)

// through is the expansion of a cast, or a call, that one kernel computes.
func through(k *Kernel) expansion {
	return func(e *plan.Expr) *plan.Expr { return k.of(e.Type, e.Args...) }
}

func init() {
	declareCast(plan.Blob, plan.String, through(formatBlob))
	declareCast(plan.String, plan.Blob, through(parseBlob))

	blob := takes(plan.Blob)
	encodings.declare("encode", "A string's bytes in UTF-8.", takes(plan.String).gives(plan.Blob).runs(sameBytes))
	encodings.declare("decode", "The string that UTF-8 stands for. A bad byte is an error, or `?` given `'replace'`, or nothing given `'ignore'`.",
		blob.gives(plan.String).runs(checkedUTF8), takes(plan.Blob, plan.String).gives(plan.String).binds(bindDecode).expands(expandDecode))
	encodings.declare("octet_length", "The number of bytes.", blob.gives(plan.Int64).runs(byteLength))
	extend("repeat", takes(plan.Blob, plan.Int64).gives(plan.Blob).runs(repeatString))
}

var badByteBecomes = map[string]string{"replace": "?", "ignore": ""}

func bindDecode(e *plan.Expr) (*plan.Expr, error) {
	how := strings.ToLower(e.Args[1].Value.Str)
	if _, known := badByteBecomes[how]; known && isLiteral(e.Args[1]) {
		return e, nil
	}
	if how == "strict" && isLiteral(e.Args[1]) {
		return plan.Call(e.Name, e.Type, e.Args[0]), nil
	}
	return nil, fault.New(fault.Query, "the second argument of decode must be the constant 'strict', 'replace' or 'ignore'")
}

func expandDecode(e *plan.Expr) *plan.Expr {
	return mendedUTF8.of(varchar, e.Args[0], plan.StringLit(badByteBecomes[strings.ToLower(e.Args[1].Value.Str)]))
}
