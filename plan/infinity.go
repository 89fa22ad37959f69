package plan

import "math"

// Infinity is the integer that holds 'infinity' in a DATE or a timestamp, and whose negation holds '-infinity'. These
// are DuckDB's, so files mean the same to both. It is 0 for any other type.
func (t Type) Infinity() int64 {
	switch t.Kind {
	case Date:
		return math.MaxInt32
	case Timestamp, TimestampTZ:
		return math.MaxInt64
	default:
		return 0
	}
}

// InfiniteName is "infinity" or "-infinity" if v holds that in the type t, and is otherwise empty.
func (t Type) InfiniteName(v int64) string {
	switch end := t.Infinity(); {
	case end == 0:
	case v == end:
		return "infinity"
	case v == -end:
		return "-infinity"
	}
	return ""
}
