package syntax

import (
	"strconv"
	"strings"

	"github.com/gqe/gqe/internal/keyword"
)

// maxFormat bounds a formatted expression. Each branch of a simple CASE repeats the operand, so a short text can stand
// for an exponentially long one.
const maxFormat = 1 << 20

// Format spells e as DuckDB does when it names a result column after it. It stops soon after a mebibyte.
func Format(e Expr) string {
	var w writer
	e.format(&w)
	return w.String()
}

// Spelling is equal for expressions that are written alike. One that Format cuts short equals only itself.
type Spelling struct {
	Text string
	cut  Expr
}

// Spell is e's Spelling.
func Spell(e Expr) Spelling {
	s := Spelling{Text: Format(e)}
	if len(s.Text) > maxFormat {
		s.cut = e
	}
	return s
}

type writer struct{ strings.Builder }

// put writes strings as they are, and parts of a tree as SQL.
func (w *writer) put(parts ...any) {
	for _, part := range parts {
		if w.Len() > maxFormat {
			return
		}
		switch part := part.(type) {
		case string:
			w.WriteString(part)
		case interface{ format(*writer) }:
			part.format(w)
		}
	}
}

// putIf writes parts if the condition holds.
func (w *writer) putIf(condition bool, parts ...any) {
	if condition {
		w.put(parts...)
	}
}

// series is items with a separator between them, as a part for put.
type series[T any] struct {
	separator string
	items     []T
}

func commas[T any](items []T) series[T] { return series[T]{", ", items} }

func (s series[T]) format(w *writer) {
	for i, item := range s.items {
		w.putIf(i > 0, s.separator)
		w.put(item)
	}
}

func quote(text, mark string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }

func (n Name) format(w *writer) { w.put(keyword.Quote(n.Text)) }

func (e *Literal) format(w *writer) {
	switch e.Kind {
	case Null:
		w.put("NULL")
	case Hex:
		w.put("X", quote(e.Text, "'"))
	case String:
		w.put(quote(e.Text, "'"))
	default:
		w.put(e.Text)
	}
}

func (e *Column) format(w *writer) { w.put(series[Name]{".", e.Path}) }

func (e *Unary) format(w *writer) {
	switch e.Op {
	case "NOT":
		w.put("(NOT ", e.Arg, ")")
	case NoCase:
		w.put(e.Arg, " COLLATE nocase")
	default:
		w.put("(", e.Op, "(", e.Arg, "))")
	}
}

func (e *Binary) format(w *writer) { w.put("(", e.Left, " ", e.Op, " ", e.Right, ")") }

func (e *Logic) format(w *writer) { w.put("(", series[Expr]{" " + e.Op + " ", e.Terms}, ")") }

func (e *IsNull) format(w *writer) {
	w.put("(", e.Arg, " IS ")
	w.putIf(e.Not, "NOT ")
	w.put("NULL)")
}

func (e *Between) format(w *writer) { w.put("(", e.Arg, " BETWEEN ", e.Low, " AND ", e.High, ")") }

func (e *In) format(w *writer) { w.put("(", e.Arg, " IN (", commas(e.List), "))") }

func (e *Row) format(w *writer) { w.put(`"row"(`, commas(e.Items), ")") }

func (e *List) format(w *writer) {
	if e.Array {
		w.put("(ARRAY[", commas(e.Items), "])")
	} else {
		w.put("list_value(", commas(e.Items), ")")
	}
}

func (e *Case) format(w *writer) {
	w.put("CASE ")
	for i, when := range e.When {
		if e.Operand != nil {
			when = &Binary{Op: "=", Left: e.Operand, Right: when}
		}
		w.put(" WHEN (", when, ") THEN (", e.Then[i], ")")
	}
	w.put(" ELSE ", e.Else, " END")
}

func (e *Cast) format(w *writer) { w.put("CAST(", e.Arg, " AS ", e.Type, ")") }

func (t Type) format(w *writer) {
	params := make([]string, len(t.Params))
	for i, n := range t.Params {
		params[i] = strconv.Itoa(n)
	}
	switch {
	case t.Name == "":
		w.put(t.Members[0], "[", commas(params), "]")
	case t.Members != nil:
		w.put(t.Name, "(", commas(t.Members), ")")
	case Fold(t.Name) == "json" || t.Name == "NULL":
		w.put(Name{Text: t.Name})
	default:
		w.put(t.Name)
		w.putIf(len(params) > 0, "(", commas(params), ")")
	}
}

func (m Member) format(w *writer) {
	w.putIf(m.Name.Text != "", m.Name, " ")
	w.put(m.Type)
}

func (e *Interval) format(w *writer) { e.Call().format(w) }

// Call is the call that the interval stands for. Units other than seconds and milliseconds drop a fraction.
func (e *Interval) Call() *Call {
	cast := func(arg Expr, name string) Expr { return &Cast{e.at, arg, Type{at: e.at, Name: name}} }
	count := cast(e.Count, "DOUBLE")
	whole := &Call{at: e.at, Name: "trunc", Args: []Expr{count}}
	switch e.Unit {
	case "seconds", "milliseconds":
	case "hours", "minutes", "microseconds":
		count = cast(whole, "BIGINT")
	default:
		count = cast(whole, "INTEGER")
	}
	return &Call{at: e.at, Name: "to_" + e.Unit, Args: []Expr{count}}
}

func (e *Call) format(w *writer) {
	switch {
	case e.Name == "coalesce" || e.Name == "ifnull":
		w.put("COALESCE(")
	case e.Name == "grouping" || e.Name == "grouping_id":
		w.put("GROUPING(")
	case e.Over != nil:
		w.put(e.Name, "(")
	default:
		w.put(Name{Text: e.Name}, "(")
	}
	w.putIf(e.Distinct, "DISTINCT ")
	w.put(commas(e.Args))
	e.formatEnd(w)
}
