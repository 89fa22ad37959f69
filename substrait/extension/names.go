package extension

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/plan"
)

// named is the variation of a struct whose members have names, which Substrait's own types leave out. A plan declares it
// with the names after a colon, as it does a function with its signature.
const named = "named"

// Variation is the name to declare for a struct, such as named:"a""b". It is empty if the members have no names.
func Variation(t plan.Type) string {
	members := t.Members()
	if !slices.ContainsFunc(members, func(m plan.Member) bool { return m.Name != "" }) {
		return ""
	}
	name := []byte(named + ":")
	for _, m := range members {
		name = strconv.AppendQuote(name, m.Name)
	}
	return string(name)
}

// MemberNames undoes Variation.
func MemberNames(variation string) (names []string, ok bool) {
	rest, ok := strings.CutPrefix(variation, named+":")
	for ok && rest != "" {
		quoted, _ := strconv.QuotedPrefix(rest)
		name, err := strconv.Unquote(quoted)
		names, rest, ok = append(names, name), rest[len(quoted):], err == nil
	}
	return names, ok
}
