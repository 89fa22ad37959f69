package jsontext

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/gqe/gqe/functions/draft"
)

// Form is a way to give a value as a string.
type Form = int64

// The forms. Those after Minified give NULL for a JSON null, but for TypeName.
const (
	Minified Form = iota // JSON without spaces or needless escapes
	Scalar               // the same, but NULL for an array or object
	Text                 // a string's characters, or else as Minified
	TypeName
	Key // in a list, the keys of an object rather than the values of an array
)

// Has reports whether a value gives anything in a form.
func Has(v string, form Form) bool {
	kind := KindOf(v)
	return kind != Absent && (kind != Null || form == Minified || form == TypeName) && (kind < Array || form != Scalar)
}

// Write writes a value in a form.
func Write(w *draft.Writer, v string, form Form) {
	switch {
	case form == TypeName:
		w.Text(KindNames[KindOf(v)])
	case form == Text && peek(v, 0) == '"':
		writeString(w, inside(v), false)
	default:
		minify(w, v)
	}
}

func minify(w *draft.Writer, v string) {
	for at := skipSpace(v, 0); at < len(v); {
		token := v[at:tokenEnd(v, at)]
		switch at = skipSpace(v, at+len(token)); {
		case token[0] == '"':
			w.Byte('"')
			writeString(w, inside(token), true)
			w.Byte('"')
		case token[0] == '-' || token[0]-'0' < 10:
			writeNumber(w, token)
		case token[0] != ',' || peek(v, at)|0x20 != '}':
			w.Text(token)
		}
	}
}

// writeString undoes escapes, but for those that JSON needs if it is to stay that.
func writeString(w *draft.Writer, s string, asJSON bool) {
	for {
		at := strings.IndexByte(s, '\\')
		if at < 0 {
			w.Text(s)
			return
		}
		r, size := unescape(s, at)
		if w.Text(s[:at]); asJSON && r < utf8.RuneSelf {
			writeEscaped(w, byte(max(r, 0)))
		} else {
			var room [utf8.UTFMax]byte
			w.Bytes(utf8.AppendRune(room[:0], max(r, 0)))
		}
		s = s[at+size:]
	}
}

func writeEscaped(w *draft.Writer, c byte) {
	if c >= ' ' && c != '"' && c != '\\' {
		w.Byte(c)
	} else if i := strings.IndexByte(escaped, c); i >= 0 {
		w.Byte('\\')
		w.Byte(escapes[i])
	} else {
		w.Text(`\u00`)
		w.Hex(c)
	}
}

// Quote writes text as a JSON string.
func Quote(w *draft.Writer, s string) {
	w.Byte('"')
	for i := range len(s) {
		writeEscaped(w, s[i])
	}
	w.Byte('"')
}

// writeNumber keeps integers, and what no DOUBLE holds, as they are written.
func writeNumber(w *draft.Writer, token string) {
	digits := strings.TrimPrefix(token, "-")
	point := skipDigits(digits, 0)
	switch {
	case token == "-0":
		w.Byte('0')
	case point == 0 || point == len(digits) || checkNumber(digits, 0) != len(digits):
		w.Text(token)
	case len(digits) <= 16 && digits[point] == '.' && skipDigits(digits, point+1) == len(digits) && !strings.HasPrefix(digits, "0.000000"):
		// So few digits are the shortest that read back the same.
		for token[len(token)-1] == '0' && token[len(token)-2] != '.' {
			token = token[:len(token)-1]
		}
		w.Text(token)
	default:
		if v, err := strconv.ParseFloat(token, 64); err == nil {
			WriteFloat(w, v)
		} else {
			w.Text(token)
		}
	}
}

// WriteFloat writes the fewest digits that read back as v.
func WriteFloat(w *draft.Writer, v float64) {
	if v < 0 || v == 0 && math.Signbit(v) {
		w.Byte('-')
	}
	var room [32]byte
	switch v = math.Abs(v); {
	case math.IsNaN(v):
		w.Text("NaN")
	case math.IsInf(v, 0):
		w.Text("Infinity")
	case v == 0 || v >= 1e-6 && v < 1e21:
		if w.Bytes(strconv.AppendFloat(room[:0], v, 'f', -1, 64)); v == math.Trunc(v) {
			w.Text(".0")
		}
	default:
		digits, exponent, _ := bytes.Cut(strconv.AppendFloat(room[:0], v, 'e', -1, 64), []byte("e"))
		w.Bytes(digits)
		if w.Byte('e'); exponent[0] == '-' {
			w.Byte('-')
		}
		w.Bytes(bytes.TrimLeft(exponent, "+-0"))
	}
}
