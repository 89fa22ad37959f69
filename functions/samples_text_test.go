package functions

import (
	"encoding/base64"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/functions/jsontext"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/regex"
	"github.com/gqe/gqe/plan"
)

// This file draws arguments for the kernels of regular expressions, JSON and encodings.

// damaged is s, now and then with a piece put in or a byte taken out.
func damaged(r *rand.Rand, s string, insertions ...string) string {
	for r.IntN(4) == 0 {
		at := r.IntN(len(s) + 1)
		s = s[:at] + pick(r, insertions...) + s[min(at+r.IntN(2), len(s)):]
	}
	return s
}

func someJSON(r *rand.Rand, depth int) string {
	children := func(key func() string) (s string) {
		for i := range r.IntN(4) {
			s += ","[:min(i, 1)] + key() + pick(r, "", "", " ") + someJSON(r, depth-1)
		}
		return s + pick(r, "", "", "\n", ","[:min(len(s), 1)])
	}
	switch r.IntN(4 + 3*min(depth, 2)) {
	case 0:
		return pick(r, "null", "true", "false", "NaN", "-inf", "Infinity", "-0", "0.0000001", "1.500", "18446744073709551616", "-9223372036854775808", "1e999")
	case 1:
		return strconv.FormatInt(someInt(r), 10)
	case 2:
		return strconv.FormatFloat(math.Mod(someFloat(r), pick(r, 1e25, math.MaxFloat64)), pick[byte](r, 'g', 'E'), pick(r, -1, 3, 19), 64)
	case 3:
		return `"` + joined(r, 3, "a", "é", `\n`, `\"`, `\\`, `\/`, `\u0000`, `\u0001`, `\u00e9`, `\ud83d\ude00`, "]", " ") + `"`
	case 4, 7, 9:
		return "[" + children(func() string { return "" }) + "]"
	}
	return "{" + children(func() string { return pick(r, `"a"`, `"b" `, `"\u0061"`, `"0"`, `"a/\"é"`) + ":" }) + "}"
}

func someJSONPath(r *rand.Rand) string {
	return damaged(r, pick(r,
		"$"+joined(r, 2, ".a", ".b", `."a"`, `."a/\"é"`, "[0]", "[1]", "[#-1]", "[-2]", "[#]"),
		joined(r, 2, "/a", "/b", "/0", "/1", `/a~1"é`), "a",
	), "", ".", "*", "[", `"`, `\`, "0", "~", "#", "-")
}

// textRefuses reports whether a call that DuckDB binds is one that docs/text.md says gqe does not.
func textRefuses(name string, args []string) bool {
	switch f := declared[name]; {
	case strings.HasPrefix(name, "from_json"): // the structure must be given
		return slices.Contains(args, "NULL")
	case f.topic == string(jsonTopic): // DuckDB takes any type for JSON
		return slices.ContainsFunc(args, func(a string) bool { return a != "str" && a != "NULL" && a[0] != '\'' })
	case name == "hex" || name == "bin": // and a float for an integer of any size
		return args[0][0] == 'f'
	}
	return slices.Contains([]string{"printf", "format", "decode"}, name) || name == "regexp_extract" && args[len(args)-1] == "NULL" ||
		strings.HasPrefix(name, "parse_") && slices.Contains(args[1:], "str")
}

func init() {
	type args = []plan.Value
	draw := func(f func(r *rand.Rand, a args), ks ...*Kernel) {
		for _, k := range ks {
			draws[k] = f
		}
	}
	among := func(i int, values ...int64) func(*rand.Rand, args) {
		return func(r *rand.Rand, a args) { a[i] = plan.IntValue(pick(r, values...)) }
	}

	patterns := []string{
		``, `a*`, `(a|ab)(b*)`, `^(.)(.*?)$`, `\b(\w+) ?`, `(?m)^a|(b)$`, `(?i)(É|ǆ)+|[^\pL]`, `(a*)*b?`, `(a)|(\B)`, `(?:a.{1,6})(b)`, `a.{24}(b)`,
	}
	for _, k := range []*Kernel{regexTest, regexSearch, regexExtract, regexExtractAll, regexSplit, regexReplace} {
		draws[k] = func(r *rand.Rand, a args) {
			spec := regex.Spec{Pattern: pick(r, patterns...), Test: k == regexTest, Brief: k != regexTest && r.IntN(2) == 0, Global: r.IntN(2) == 0}
			if spec.Test {
				spec.Pattern = pick(r, patterns[:len(patterns)-1]...)
			}
			a[0].Str, a[1].Str = pick(r, a[0].Str, joined(r, 30, "a", "b", " ", "\n", "é")), string(must(regex.Compile(spec)))
			if len(a) == 3 {
				a[2] = plan.IntValue(r.Int64N(3))
				a[2].Str = map[bool]string{true: joined(r, 2, "x", `\0`, `\1`, `\2`, `\\`, `\`)}[k == regexReplace]
			}
		}
	}
	draw(func(r *rand.Rand, a args) {
		a[0].Str, a[1].Str = joined(r, 3, "a", "b", "-", "]"), joined(r, 4, "a", "*", "?", "[a-b]", "[!a]", "[", "]", "-", "!", `\`)
	}, globMatches)

	for _, k := range []*Kernel{jsonValid, jsonChecked, jsonRoot, jsonKind, jsonCount, jsonElement, jsonMember, jsonFind, jsonGather, jsonHas, jsonWrite, jsonList} {
		draws[k] = func(r *rand.Rand, a args) {
			a[0].Str = damaged(r, someJSON(r, 2), "", " ", ",", ":", `"`, `\`, "[", "}", "0", ".", "e", "\t", `\ud83d`)
			switch k {
			case jsonElement:
				among(1, 0, 1, -1, -3, math.MinInt64)(r, a)
			case jsonMember:
				a[1].Str = pick(r, "a", "b", "", `a/"é`)
			case jsonGather:
				among(2, int64(jsontext.Invalid), int64(jsontext.AllMembers), int64(jsontext.AllElements))(r, a)
				fallthrough
			case jsonFind:
				a[1].Str = someJSONPath(r)
			case jsonHas, jsonWrite:
				a[1] = plan.IntValue(r.Int64N(jsontext.Key))
			case jsonList:
				a[1] = plan.IntValue(r.Int64N(jsontext.Key + 1))
			}
		}
	}
	draw(func(r *rand.Rand, a args) { a[0].Str = someJSONPath(r) }, jsonCheckedPath)
	draw(func(r *rand.Rand, a args) {
		a[0].Str = joined(r, 3, string(packed.AppendText(nil, someJSON(r, 1))), packed.Null)
	}, jsonJoin)

	draw(among(1, 1, 4), toDigits)
	draw(among(1, 0, 1), digestHalf)
	draw(among(1, 32, 64, 128), hashInteger)
	draw(among(1, 32, 64), hashFloat)
	draw(among(1, 1000, 1024), formatSize)
	draw(among(2, 0, 5, 30), zeroFilled)
	draw(func(r *rand.Rand, a args) {
		a[0].Str, a[1] = joined(r, 12, "0", "1", "1", "0", "1", "aF", "g"), plan.IntValue(pick[int64](r, 1, 4))
	}, fromDigits)
	draw(func(r *rand.Rand, a args) { a[1], a[2] = plan.IntValue(r.Int64N(38)), plan.IntValue(r.Int64N(67)-1) }, inBase)
	draw(func(r *rand.Rand, a args) {
		a[0].Str = damaged(r, base64.StdEncoding.EncodeToString([]byte(a[0].Str)), "", "=", "+", "\n", "/")
	}, fromBase64)
	draw(func(r *rand.Rand, a args) { a[0].Str = damaged(r, a[0].Str, "", "%4a", "%", `\xfF`, `\x`, "\xc3") }, urlDecode, parseBlob, checkedUTF8, mendedUTF8)
	draw(func(r *rand.Rand, a args) {
		a[0].Str = someSpelling(r, plan.Of(plan.UUID), "", "-", "{", "}", "A", "g")
	}, parseUUID)
	draw(func(r *rand.Rand, a args) { a[0].Str = (a[0].Str + "0123456789abcdef")[:15+r.IntN(2)] }, uuidOfBytes)
	draw(func(r *rand.Rand, a args) { a[0].Int.Hi |= 0x7000 }, uuidMicros)
	draw(func(r *rand.Rand, a args) { a[1].Str = damaged(r, a[0].Str, "", "a", "b") }, hammingOf)
	draw(func(r *rand.Rand, a args) { a[0].Str = pick(r, "", "-") + joined(r, 9, "1", "23", ".") }, groupDigits)
	draw(func(r *rand.Rand, a args) {
		a[1], a[2] = plan.IntValue(pick(r, 0, 1, 2, 6, r.Int64N(mostPlaces+1))), plan.IntValue(pick[int64](r, 'e', 'f', 'g'))
	}, floatDigits)
}
