package substrait_test

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/gqe/gqe/internal/wide"
)

// This file turns the lines of the specification's function tests into plans.

// specCase is `[(rows)] name(arguments) [options] = result`.
var specCase = regexp.MustCompile(`^(?:\((.*?\))\) )?(\w+)\((.*)\)\s*(?:\[([^\]]*)\])?\s*=\s*(.*?)\s*(?:#[^']*)?$`)

// arrow stands for that of a lambda, which would be taken for a bracket.
const arrow = " → "

// split cuts text at the commas that are in no brackets or quotes.
func split(text string) (parts []string) {
	depth, quoted, start := 0, false, 0
	for i, c := range text {
		switch {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case strings.ContainsRune("(<[", c):
			depth++
		case strings.ContainsRune(")>]", c):
			depth--
		case c == ',' && depth == 0:
			parts, start = append(parts, strings.TrimSpace(text[start:i])), i+1
		}
	}
	if last := strings.TrimSpace(text[start:]); last != "" {
		parts = append(parts, last)
	}
	return parts
}

func unbracketed(text string) string { return strings.TrimSuffix(strings.TrimPrefix(text, "("), ")") }

// specType is a type as the tests spell it.
type specType struct {
	name   string
	params []int
	of     *specType // a list's elements, or a lambda's parameter
}

func typed(text string) (value string, t specType) {
	at := strings.LastIndex(text, "::")
	name, params, _ := strings.Cut(strings.NewReplacer("?", "", ">", "").Replace(text[at+2:]), "<")
	if t.name = name; name == "list" || name == "func" {
		inner, _, _ := strings.Cut(params, arrow)
		_, of := typed("::" + inner)
		t.of = &of
	}
	if name == "string" {
		t.name = "str"
	}
	for _, p := range split(params) {
		n, _ := strconv.Atoi(p)
		t.params = append(t.params, n)
	}
	if name == "dec" && params == "" {
		t.params = []int{38, 0}
	}
	return text[:max(at, 0)], t
}

var typeFields = map[string]string{
	"str": "string", "pts": "precisionTimestamp", "ptstz": "precisionTimestampTz", "pt": "precisionTime", "iday": "intervalDay", "iyear": "intervalYear",
}

func (t specType) json() string {
	switch width, unsigned := strings.CutPrefix(t.name, "u!u"); {
	case unsigned:
		return `{"userDefined":{"typeReference":` + width + `}}`
	case t.name == "list":
		return `{"list":{"type":` + t.of.json() + `}}`
	case t.name == "dec":
		return fmt.Sprintf(`{"decimal":{"precision":%d,"scale":%d}}`, t.params[0], t.params[1])
	case typeFields[t.name] != "":
		return `{"` + typeFields[t.name] + `":{}}`
	}
	return `{"` + t.name + `":{}}`
}

var durationPart = regexp.MustCompile(`(\d+)([YMDHS])`)

// literal is the JSON of an expression.
func (t specType) literal(text string) string {
	field, value := t.name, text
	switch width, unsigned := strings.CutPrefix(t.name, "u!u"); {
	case strings.EqualFold(text, "null"):
		field, value = "null", t.json()
	case unsigned:
		field, value = "userDefined", fmt.Sprintf(`{"typeReference":%s,"struct":{"fields":[{"string":%q}]}}`, width, strings.Trim(text, "(')"))
	case t.name == "bool":
		field, value = "boolean", strings.ToLower(text)
	case t.name == "str":
		field, value = "string", quote(text[1:len(text)-1])
	case strings.HasPrefix(t.name, "fp"):
		f, _ := strconv.ParseFloat(text, 64)
		value = quote(strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity").Replace(fmt.Sprint(f)))
	case t.name == "dec":
		n, _ := new(big.Rat).SetString(text)
		v, _ := wide.FromBig(n.Mul(n, new(big.Rat).SetInt(wide.Pow10(t.params[1]).Big())).Num())
		bytes := binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, v.Lo), uint64(v.Hi))
		field, value = "decimal", fmt.Sprintf(`{"value":%q,"precision":%d,"scale":%d}`, base64.StdEncoding.EncodeToString(bytes), t.params[0], t.params[1])
	case t.name == "date":
		day, _ := time.Parse(time.DateOnly, text)
		value = fmt.Sprint(day.Unix() / 86400)
	case t.name == "pts":
		moment, _ := time.Parse("2006-01-02T15:04:05", text)
		field, value = "precisionTimestamp", fmt.Sprintf(`{"precision":6,"value":%d}`, moment.UnixMicro())
	case t.name == "ptstz":
		moment, _ := time.Parse(time.RFC3339, text)
		field, value = "precisionTimestampTz", fmt.Sprintf(`{"precision":6,"value":%d}`, moment.UnixMicro())
	case t.name == "pt":
		moment, _ := time.Parse(time.DateTime, "1970-01-01 "+text)
		field, value = "precisionTime", fmt.Sprintf(`{"precision":6,"value":%d}`, moment.UnixMicro())
	case text == "[]":
		field, value = "emptyList", `{"type":`+t.of.json()+`}`
	case t.name == "list":
		elements := split(text[1 : len(text)-1])
		for i, element := range elements {
			elements[i] = bare(t.of.literal(element))
		}
		value = `{"values":` + list(elements...) + `}`
	case t.name == "iyear" || t.name == "iday":
		n := map[string]int{}
		for _, part := range durationPart.FindAllStringSubmatch(text, -1) {
			n[part[2]], _ = strconv.Atoi(part[1])
		}
		field, value = "intervalDayToSecond", fmt.Sprintf(`{"days":%d,"seconds":%d}`, n["D"], n["H"]*3600+n["M"]*60+n["S"])
		if t.name == "iyear" {
			field, value = "intervalYearToMonth", fmt.Sprintf(`{"years":%d,"months":%d}`, n["Y"], n["M"])
		}
	}
	return `{"literal":{"` + field + `":` + value + `}}`
}

// bare is a literal without the expression around it.
func bare(literal string) string { return literal[len(`{"literal":`) : len(literal)-1] }

// specBody is the body of a lambda: a call, a literal or the parameter.
func specBody(text string) string {
	if name, rest, ok := strings.Cut(text, "("); ok {
		args := split(strings.TrimSuffix(rest, ")"))
		for i, arg := range args {
			args[i] = specBody(arg)
		}
		return fn(name, args...)
	}
	if !strings.Contains(text, "::") {
		return parameter(0)
	}
	value, t := typed(text)
	return t.literal(value)
}

// specPlan has two fields: the call's result, and the right one if that is a value. The arguments are fields of a table.
func specPlan(aggregate bool, table, name, arguments, options, result string) string {
	var args, types, names, preferences []string
	rows := [][]string{nil}
	for _, argument := range split(arguments) {
		value, t := typed(argument)
		if t.name == "enum" {
			args = append(args, `{"enum":"`+value+`"}`)
			continue
		}
		if t.name == "func" && value != "null" {
			_, body, _ := strings.Cut(unbracketed(value), arrow)
			args = append(args, `{"value":`+lambda(t.of.json(), specBody(body))+`}`)
			continue
		}
		args, types, names = append(args, `{"value":`+field(len(types))+`}`), append(types, t.json()), append(names, `"c"`)
		if !aggregate {
			rows[0] = append(rows[0], t.literal(value))
			continue
		}
		if rows = nil; table == "" {
			table = unbracketed(value)
		}
		for _, cell := range split(table) {
			if cell != "()" {
				rows = append(rows, []string{t.literal(unbracketed(cell))})
			}
		}
	}
	for _, o := range split(options) {
		option, value, _ := strings.Cut(o, ":")
		preferences = append(preferences, fmt.Sprintf(`{"name":%q,"preference":[%q]}`, option, value))
	}
	call, want := fmt.Sprintf(`"name":%q,"arguments":%s,"options":%s`, name, list(args...), list(preferences...)), number(0)
	if !strings.HasPrefix(result, "<!") {
		value, t := typed(result)
		call, want = call+`,"outputType":`+t.json(), t.literal(value)
	}
	input := virtual(names, types, rows)
	if aggregate {
		return planOf(project(`{"aggregate":{"input":`+input+`,"measures":[{"measure":{`+call+`}}]}}`, 1, field(0), want), 2)
	}
	return planOf(project(input, len(types), `{"scalarFunction":{`+call+`}}`, want), 2)
}
