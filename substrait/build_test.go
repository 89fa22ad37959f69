package substrait_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file is a shorthand for writing plans as JSON.

func quote(s string) string {
	text, _ := json.Marshal(s)
	return string(text)
}

func list(items ...string) string { return "[" + strings.Join(items, ",") + "]" }

func ref(i int) string { return fmt.Sprintf(`{"directReference":{"structField":{"field":%d}}}`, i) }

func field(i int) string { return `{"selection":` + ref(i) + `}` }

func outerField(steps, i int) string {
	return fmt.Sprintf(`{"selection":{"directReference":{"structField":{"field":%d}},"outerReference":{"stepsOut":%d}}}`, i, steps)
}

func parameter(steps int) string {
	return fmt.Sprintf(`{"selection":{"directReference":{"structField":{}},"lambdaParameterReference":{"stepsOut":%d}}}`, steps)
}

func lambda(parameterType, body string) string {
	return `{"lambda":{"parameters":{"types":[` + parameterType + `]},"body":` + body + `}}`
}

func number(v int) string { return fmt.Sprintf(`{"literal":{"i64":%d}}`, v) }

// invoke is the inside of a call. planOf replaces its name with an anchor.
func invoke(name string, args ...string) string {
	values := make([]string, len(args))
	for i, arg := range args {
		values[i] = `{"value":` + arg + `}`
	}
	return fmt.Sprintf(`"name":%q,"arguments":%s`, name, list(values...))
}

func fn(name string, args ...string) string {
	return `{"scalarFunction":{` + invoke(name, args...) + `}}`
}

func virtual(names, types []string, rows [][]string) string {
	structs := make([]string, len(rows))
	for i, row := range rows {
		structs[i] = `{"fields":` + list(row...) + `}`
	}
	return fmt.Sprintf(`{"read":{"baseSchema":{"names":%s,"struct":{"types":%s}},"virtualTable":{"expressions":%s}}}`,
		list(names...), list(types...), list(structs...))
}

// numbers is a table of one i64 field, with values such as "1 2 null".
func numbers(values string) string {
	var rows [][]string
	for value := range strings.FieldsSeq(values) {
		rows = append(rows, []string{specType{name: "i64"}.literal(value)})
	}
	return virtual([]string{`"n"`}, []string{`{"i64":{}}`}, rows)
}

// project gives only the expressions, over an input of that width.
func project(input string, width int, exprs ...string) string {
	mapping := make([]string, len(exprs))
	for i := range exprs {
		mapping[i] = strconv.Itoa(width + i)
	}
	return fmt.Sprintf(`{"project":{"common":{"emit":{"outputMapping":%s}},"input":%s,"expressions":%s}}`, list(mapping...), input, list(exprs...))
}

var callName = regexp.MustCompile(`"name":("[^"]*"),"arguments"`)

// planOf makes a plan whose root has that many fields. Any subtrees come first.
func planOf(root string, width int, subtrees ...string) string {
	var relations, extensions, names []string
	for _, rel := range subtrees {
		relations = append(relations, `{"rel":`+rel+`}`)
	}
	for i := range width {
		names = append(names, fmt.Sprintf(`"c%d"`, i))
	}
	relations = append(relations, `{"root":{"input":`+root+`,"names":`+list(names...)+`}}`)
	var functions []string
	body := callName.ReplaceAllStringFunc(list(relations...), func(call string) string {
		name := callName.FindStringSubmatch(call)[1]
		if !slices.Contains(functions, name) {
			extensions = append(extensions, fmt.Sprintf(`{"extensionFunction":{"functionAnchor":%d,"name":%s}}`, len(functions), name))
			functions = append(functions, name)
		}
		return fmt.Sprintf(`"functionReference":%d,"arguments"`, slices.Index(functions, name))
	})
	for _, bits := range []int{8, 16, 32, 64} {
		extensions = append(extensions, fmt.Sprintf(`{"extensionType":{"typeAnchor":%d,"name":"u%[1]d"}}`, bits))
	}
	return `{"version":{"minorNumber":85},"extensions":` + list(extensions...) + `,"relations":` + body + `}`
}
