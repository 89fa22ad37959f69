package codegen

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

func name(v pipeline.Value) string { return "v" + strconv.Itoa(int(v)) }

var classTypes = [...]string{
	functions.Bool: "bool", functions.Int: "i64", functions.Wide: "i128", functions.Float: "double", functions.Str: "Str",
}

// typeOf is the type of a step's variable. The card's integers are 32 bits wide, so an Int that fits them uses one.
func typeOf(s *pipeline.Step) string {
	if s.Class == functions.Int && s.Range.Within(wide.Range32) {
		return "i32"
	}
	return classTypes[s.Class]
}

// inClass is v in the one type of its class, for overloads and templates.
func (g *generator) inClass(v pipeline.Value) string {
	if s := &g.Steps[v]; s.Class == functions.Int {
		return "(i64)" + name(v)
	}
	return name(v)
}

// integer is a constant of type t.
func (g *generator) integer(t string, v wide.Int) string {
	if t == "i128" {
		return "gqe::make128(" + g.arg(v.Lo) + ", " + g.arg(uint64(v.Hi)) + ")"
	}
	return "(" + t + ")" + g.arg(v.Lo)
}

func (g *generator) filler(s *pipeline.Step) string {
	if s.Class == functions.Int || s.Class == functions.Wide {
		return g.integer(typeOf(s), s.Range.Lo)
	}
	return typeOf(s) + "{}"
}

// reached is true for the rows that count at a step.
func (g *generator) reached(s *pipeline.Step) string {
	if g.inRun {
		return "alive && " + name(s.Guard)
	}
	return name(s.Guard)
}

func (g *generator) failIf(v pipeline.Value, cond string) {
	g.line("if (%s && %s) gqe::Call{p.control, %d}.fail();", g.reached(&g.Steps[v]), cond, v)
}

// declare writes the variable of a step whose arguments have theirs.
func (g *generator) declare(v pipeline.Value) {
	s := &g.Steps[v]
	if s.Op == pipeline.Check {
		x, t := name(s.Args[0]), typeOf(&g.Steps[s.Args[0]])
		if t == "i32" {
			t = typeOf(s)
		}
		g.line("const bool fits%d = %s >= %s && %[2]s <= %[4]s;", v, x, g.integer(t, s.Range.Lo), g.integer(t, s.Range.Hi))
	}
	g.line("const %s %s = %s;", typeOf(s), name(v), g.expression(v))
	g.count(v)
	switch {
	case s.Fault == "" || s.Op == pipeline.Call:
	case s.Op == pipeline.Check:
		g.failIf(v, fmt.Sprintf("!fits%d", v))
	default:
		g.failIf(v, fmt.Sprintf("gqe::%s(%s, %s, %s)", overflowTests[s.Op], name(s.Args[0]), name(s.Args[1]), name(v)))
	}
}

var overflowTests = map[pipeline.Op]string{pipeline.Add: "add_overflows", pipeline.Sub: "sub_overflows", pipeline.Mul: "mul_overflows"}

var operators = map[pipeline.Op]string{
	pipeline.Add: "+", pipeline.Sub: "-", pipeline.Mul: "*", pipeline.Div: "/", pipeline.Rem: "%",
	pipeline.Eq: "==", pipeline.Ne: "!=", pipeline.Lt: "<", pipeline.Le: "<=", pipeline.And: "&", pipeline.Or: "|",
}

// Floats and strings compare through functions.
var comparisons = map[pipeline.Op]string{
	pipeline.Eq: "gqe::equal(%s, %s)", pipeline.Ne: "!gqe::equal(%s, %s)",
	pipeline.Lt: "gqe::less(%s, %s)", pipeline.Le: "!gqe::less(%[2]s, %[1]s)",
}

func (g *generator) expression(v pipeline.Value) string {
	s := &g.Steps[v]
	a := make([]string, len(s.Args))
	for i, arg := range s.Args {
		a[i] = name(arg)
	}
	switch s.Op {
	case pipeline.Const:
		return g.constant(v)
	case pipeline.Row:
		if g.inRun {
			return "p.base + first + j"
		}
		return "row"
	case pipeline.Load:
		if g.inRun {
			return fmt.Sprintf("run%d.at[j]", v)
		}
		return g.fetch(s.Column, "row")
	case pipeline.Gather:
		return g.gather(s)
	case pipeline.Convert:
		return a[0]
	case pipeline.Check:
		return fmt.Sprintf("fits%d ? (%s)%s : %s", v, typeOf(s), a[0], g.filler(s))
	case pipeline.Add, pipeline.Sub, pipeline.Mul, pipeline.Div, pipeline.Rem:
		t := g.arithmeticType(s)
		return fmt.Sprintf("(%s)%s %s (%[1]s)%[4]s", t, a[0], operators[s.Op], a[1])
	case pipeline.Round32:
		return "(float)" + a[0]
	case pipeline.Eq, pipeline.Ne, pipeline.Lt, pipeline.Le, pipeline.And, pipeline.Or:
		if g.Steps[s.Args[0]].Class >= functions.Float {
			return fmt.Sprintf(comparisons[s.Op], a[0], a[1])
		}
		return a[0] + " " + operators[s.Op] + " " + a[1]
	case pipeline.Not:
		return "!" + a[0]
	case pipeline.Select:
		return a[0] + " ? " + a[1] + " : " + a[2]
	case pipeline.Hash:
		return g.hash(s.Args)
	case pipeline.Bucket:
		return fmt.Sprintf("(%s >> 32) * (u32)%s >> 32", g.mix(s.Args), g.arg(s.Range.Hi.Lo+1))
	case pipeline.Call:
		return g.call(v)
	case pipeline.Failed:
		return fmt.Sprintf("failed%d", s.Args[0])
	case pipeline.Contains:
		return g.contains(s)
	default:
		panic(fmt.Sprintf("codegen: step %d has no expression", v))
	}
}

func (g *generator) constant(v pipeline.Value) string {
	switch s := &g.Steps[v]; s.Class {
	case functions.Bool:
		return strconv.FormatBool(s.Int.Lo != 0)
	case functions.Float:
		return "__longlong_as_double((i64)" + g.arg(math.Float64bits(s.Float)) + ")"
	case functions.Str:
		return "Str{(const u8*)" + g.arg(g.strings[v]) + ", (i64)" + g.arg(uint64(len(s.Str))) + "}"
	default:
		return g.integer(typeOf(s), s.Int)
	}
}

// arithmeticType is the type that a step computes in. A sum or product needs only its result's bits, and is unsigned so
// that wider arguments may wrap; a division needs all of its arguments.
func (g *generator) arithmeticType(s *pipeline.Step) string {
	t := typeOf(s)
	switch {
	case s.Class == functions.Float:
		return t
	case s.Op != pipeline.Div && s.Op != pipeline.Rem:
		return "u" + t[1:]
	case t == "i32" && g.Steps[s.Args[0]].Range.Within(wide.Between(-math.MaxInt32, math.MaxInt32)) && typeOf(&g.Steps[s.Args[1]]) == t:
		return t
	}
	return classTypes[s.Class]
}

func (g *generator) fetch(c *memory.Column, row string) string {
	data := g.address(c.Data)
	switch {
	case c.Storage == memory.I128:
		return fmt.Sprintf("gqe::fetch_wide(%s, %s)", data, row)
	case c.Storage == memory.Refs:
		return fmt.Sprintf("gqe::fetch_ref(%s, %s)", data, row)
	case c.Storage.IsText():
		return fmt.Sprintf("gqe::fetch_text<%s>(%s, %s, %s)", storageType(c.Storage), data, g.address(c.Text), row)
	}
	return fmt.Sprintf("gqe::fetch<%s>(%s, %s)", storageType(c.Storage), data, row)
}

func (g *generator) gather(s *pipeline.Step) string {
	row := name(s.Args[0])
	at := row
	if g.inRun {
		at = "alive ? " + row + " : 0"
	}
	value := g.fetch(s.Column, at)
	if g.Steps[s.Args[0]].Range.Lo.Hi >= 0 {
		return value
	}
	return fmt.Sprintf("%s < 0 ? %s : (%s)%s", row, g.filler(s), typeOf(s), value)
}

func (g *generator) hash(values []pipeline.Value) string {
	return "(" + g.mix(values) + " & " + g.arg(g.HashMask) + ")"
}

func (g *generator) mix(values []pipeline.Value) string {
	h := "0"
	for _, v := range values {
		h = "gqe::hash(" + h + ", " + g.inClass(v) + ")"
	}
	return h
}

func (g *generator) call(v pipeline.Value) string {
	s := &g.Steps[v]
	need(&g.includes, s.Kernel.Headers...)
	var args []string
	if s.Kernel.Fault != "" || s.Kernel.Allocates {
		if s.Tries() {
			g.line("bool failed%d = false;\ngqe::Call call%[1]d{p.control, %[1]d, &failed%[1]d};", v)
		} else {
			g.line("gqe::Call call%d{p.control, %[1]d};", v)
		}
		args = append(args, fmt.Sprintf("call%d", v))
	}
	for _, a := range s.Args {
		args = append(args, g.inClass(a))
	}
	result := g.callee(v) + "(" + strings.Join(args, ", ") + ")"
	t := classTypes[s.Class]
	g.line("%s result%d = %s;\nif (%s) result%[2]d = %[5]s;", t, v, g.filler(s), name(s.Guard), result)
	if s.Tries() {
		g.line("if (failed%d) result%[1]d = %s;", v, g.filler(s))
	}
	if s.Kernel.Fault != "" && (s.Class == functions.Int || s.Class == functions.Wide) {
		// A row that failed goes on until the launch stops, and later steps index memory by the range.
		g.line("if (result%d < %s || result%[1]d > %[3]s) result%[1]d = %[4]s;", v, g.integer(t, s.Range.Lo), g.integer(t, s.Range.Hi), g.filler(s))
	}
	return fmt.Sprintf("result%d", v)
}
