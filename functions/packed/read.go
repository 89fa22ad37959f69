package packed

import (
	"encoding/binary"
	"iter"
	"math"
	"strings"
	"unsafe"

	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// intBytes is how many bytes follow an integer's tag. It is 0 for any other tag.
func intBytes(tag byte) int {
	n := int(tag) - zeroTag
	if n < 0 {
		n = -1 - n
	}
	if n > 16 {
		return 0
	}
	return n
}

// tokenSize is the size of what s starts with: Open, Close, or an element that is not nested. s is not empty.
func tokenSize(s string) int {
	switch s[0] {
	case textTag:
		if end := strings.IndexByte(s, Close); end >= 0 {
			return end + 1
		}
		return len(s)
	case floatTag:
		return min(FloatSize, len(s))
	}
	return min(1+intBytes(s[0]), len(s))
}

// Next cuts the first element from a value. Both parts are empty if the value is.
func Next(s string) (element, rest string) {
	end := 0
	for depth := 0; end < len(s); {
		switch s[end] {
		case Open:
			depth++
		case Close:
			depth--
		}
		if end += tokenSize(s[end:]); depth <= 0 {
			break
		}
	}
	return s[:end], s[end:]
}

// Elements yields each element of a value.
func Elements(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := s; rest != ""; {
			var element string
			if element, rest = Next(rest); !yield(element) {
				return
			}
		}
	}
}

// Count is how many elements a value has.
func Count(s string) (n int64) {
	for ; s != ""; n++ {
		_, s = Next(s)
	}
	return n
}

// Skip is a value without its first n elements.
func Skip(s string, n int64) string {
	for ; n > 0 && s != ""; n-- {
		_, s = Next(s)
	}
	return s
}

// IsNull reports whether an element is NULL, or missing.
func IsNull(element string) bool { return element == "" || element[0] == Null[0] }

// Wide is the integer that an element holds.
func Wide(element string) (v wide.Int) {
	if element == "" {
		return v
	}
	if element[0] < zeroTag {
		v = wide.From(-1)
	}
	for i := 1; i < len(element) && i <= 16; i++ {
		v = wide.Int{Hi: v.Hi<<8 | int64(v.Lo>>56), Lo: v.Lo<<8 | uint64(element[i])}
	}
	return v
}

// Int is Wide for 64 bits.
func Int(element string) int64 { return Wide(element).Int64() }

// Float is the float that an element holds.
func Float(element string) float64 {
	if len(element) != FloatSize {
		return 0
	}
	key := binary.BigEndian.Uint64([]byte(element[1:]))
	if key>>63 == 0 {
		return math.Float64frombits(^key)
	}
	return math.Float64frombits(key &^ (1 << 63))
}

// Inside is the list, struct or map that an element holds. Of text it is the bytes, still escaped.
func Inside(element string) string {
	if len(element) < 2 {
		return ""
	}
	return element[1 : len(element)-1]
}

// Text is the text or blob that an element holds. It is part of the element unless it has a byte below 2.
func Text(element string) string {
	s := Inside(element)
	if strings.IndexByte(s, escape) < 0 {
		return s
	}
	b := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == escape && i+1 < len(s) {
			i++
			c = s[i] - 1
		}
		b = append(b, c)
	}
	return unsafe.String(&b[0], len(b))
}

// Held is Wide, but also reads an interval.
func Held(element string) wide.Int {
	if element != "" && element[0] == Open {
		element = Skip(Inside(element), 1)
	}
	return Wide(element)
}

// Bytes is the text, blob or nested value that an element holds.
func Bytes(element string) string {
	if element != "" && element[0] == Open {
		return Inside(element)
	}
	return Text(element)
}

// Value undoes Append.
func Value(t plan.Type, element string) plan.Value {
	switch {
	case IsNull(element):
		return plan.Value{Null: true}
	case t.HeldAsBytes():
		return plan.Value{Str: Bytes(element)}
	case t.IsFloat():
		return plan.Value{Float: Float(element)}
	}
	return plan.Value{Int: Held(element)}
}

// Parts yields the type and value of each element of a list or map, or of each member of a struct.
func Parts(t plan.Type, s string) iter.Seq2[plan.Type, plan.Value] {
	return func(yield func(plan.Type, plan.Value) bool) {
		if t.Kind == plan.Struct {
			rest := s
			for _, m := range t.Members() {
				var element string
				if element, rest = Next(rest); !yield(m.Type, Value(m.Type, element)) {
					return
				}
			}
			return
		}
		each := t.Element()
		for element := range Elements(s) {
			if !yield(each, Value(each, element)) {
				return
			}
		}
	}
}
