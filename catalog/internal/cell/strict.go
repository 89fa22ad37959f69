package cell

import (
	"strings"

	"github.com/gqe/gqe/plan"
)

// Takes reports whether a value may be read as a type that was given. A strict parser takes only the spelling that programs write.
func (p *Parser) Takes(t plan.Type, v string) bool {
	if p.strict && !isUsual(t, v) {
		return false
	}
	_, ok := p.Value(Column{Type: t}, v)
	return ok
}

func isUsual(t plan.Type, v string) bool {
	unsigned := v
	if t.IsFloat() || t.Range().Lo.Hi < 0 {
		unsigned = strings.TrimPrefix(v, "-")
	}
	switch {
	case t.Kind == plan.Bool:
		return strings.EqualFold(v, "true") || strings.EqualFold(v, "false")
	case t.IsFloat():
		if at := strings.IndexAny(unsigned, "eE"); at >= 0 {
			exponent := unsigned[at+1:]
			return isFraction(unsigned[:at], len(v)) && (isDigits(exponent) || exponent != "" && strings.Contains("+-", exponent[:1]) && isDigits(exponent[1:]))
		}
		return v == "NaN" || unsigned == "inf" || isFraction(unsigned, len(v))
	case t.IsExact():
		return isFraction(unsigned, int(t.Scale))
	case t.Kind == plan.Date:
		return isShaped(v, "0000-00-00")
	case t.Kind == plan.Timestamp:
		const seconds = len("0000-00-00 00:00:")
		return len(v) >= seconds+2 && (isShaped(v[:seconds+2], "0000-00-00 00:00:00") || isShaped(v[:seconds+2], "0000-00-00T00:00:00")) &&
			v[11:13] < "24" && v[seconds] < '6' && isFraction(v[seconds:], 6)
	}
	return t.Kind == plan.String
}

func isDigits(v string) bool {
	for i := range len(v) {
		if v[i]-'0' > 9 {
			return false
		}
	}
	return v != ""
}

// isFraction reports whether v is digits, with at most so many more after a point.
func isFraction(v string, most int) bool {
	whole, part, pointed := strings.Cut(v, ".")
	return isDigits(whole) && (!pointed || isDigits(part) && len(part) <= most)
}

// isShaped reports whether v is the pattern, with any digit for each 0.
func isShaped(v, pattern string) bool {
	for i := range min(len(v), len(pattern)) {
		if v[i] != pattern[i] && (pattern[i] != '0' || v[i]-'0' > 9) {
			return false
		}
	}
	return len(v) == len(pattern)
}
