package substrait

import (
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

// function is how one of Substrait's functions is computed from gqe's.
type function struct {
	group       string   // a section of the reference page
	names       []string // the specification's, and then those that some producer uses
	least, most int      // value arguments
	enums       int      // the most enumeration arguments
	aggregate   bool
	options     []option
	build       func(c *call) *plan.Expr
}

const many = 1 << 30

// option lists the values that gqe honours. A plan that sets none gets the function's default.
type option struct {
	name   string
	values []string
}

func choice(name, values string) option { return option{name, strings.Fields(values)} }

var known = map[string]*function{}

type group string

// scalar declares a function. Its names are separated by spaces.
func (g group) scalar(names string, least, most int, build func(*call) *plan.Expr, options ...option) *function {
	f := &function{group: string(g), names: strings.Fields(names), least: least, most: most, options: options, build: build}
	for _, name := range f.names {
		known[name] = f
	}
	return f
}

func (g group) aggregate(names string, least, most int, build func(*call) *plan.Expr, options ...option) *function {
	f := g.scalar(names, least, most, build, options...)
	f.aggregate = true
	return f
}

// same is a function that means what gqe's of that name does.
func same(name string) func(*call) *plan.Expr {
	return func(c *call) *plan.Expr {
		if c.over != nil {
			return c.over(name, c.args...)
		}
		return c.bind(name, c.args...)
	}
}

// call is one use of a function.
type call struct {
	*reader
	*function
	name    string
	args    []*plan.Expr
	words   []string          // the enumeration arguments, in upper case
	chosen  map[string]string // by option
	returns plan.Type         // of kind Null if the plan does not say

	// over computes one of gqe's aggregates over the rows of a measure.
	over     func(name string, args ...*plan.Expr) *plan.Expr
	distinct bool
}

type invocation interface {
	GetFunctionReference() uint32
	GetArguments() []*pb.FunctionArgument
	GetArgs() []*pb.Expression
	GetOptions() []*pb.FunctionOption
	GetOutputType() *pb.Type
}

func (r *reader) call(m invocation, fields []plan.Column, aggregate bool) *call {
	d, ok := r.functions[m.GetFunctionReference()]
	if !ok {
		r.fail("no function is declared with the anchor %d", m.GetFunctionReference())
	}
	c := &call{reader: r, function: r.lookUp(d), name: d.name}
	if c.function.aggregate != aggregate {
		r.fail("%s is %s function", d.name, map[bool]string{true: "not an aggregate", false: "an aggregate, not a scalar,"}[aggregate])
	}
	for i, arg := range m.GetArguments() {
		mark := r.pushAt("arguments", i)
		switch arg := arg.ArgType.(type) {
		case *pb.FunctionArgument_Enum:
			c.words = append(c.words, strings.ToUpper(arg.Enum))
		case *pb.FunctionArgument_Value:
			c.args = append(c.args, r.expr("value", arg.Value, fields))
		default:
			r.fail("%s takes no such argument", d.name)
		}
		r.pop(mark)
	}
	if len(m.GetArguments()) == 0 {
		c.args = r.exprs("args", m.GetArgs(), fields)
	}
	if len(c.args) < c.least || len(c.args) > c.most || len(c.words) > c.enums {
		r.fail("%s does not take %d values and %d enumeration arguments", d.name, len(c.args), len(c.words))
	}
	for i, o := range m.GetOptions() {
		mark := r.pushAt("options", i)
		c.choose(o)
		r.pop(mark)
	}
	if m.GetOutputType().GetKind() != nil {
		c.returns = r.typeOf("outputType", m.GetOutputType())
	}
	return c
}

// ownOwner is in the URN of gqe's extension, whose functions are those of its SQL.
var ownOwner = strings.Split(extension.URN, ":")[1]

func (r *reader) lookUp(d declaration) *function {
	f := known[d.name]
	switch {
	case d.owner == ownOwner && d.name == plan.OpFail:
		return &function{least: 1, most: 1, build: func(c *call) *plan.Expr {
			return failing(c.returns, c.constant(c.convert(c.args[0], varchar)).Str)
		}}
	case d.owner == ownOwner && d.name == plan.OpRandom:
		return &function{least: 1, most: 1, build: func(c *call) *plan.Expr {
			return plan.Call(plan.OpRandom, bigint, plan.Lit(bigint, c.constant(c.convert(c.args[0], bigint))))
		}}
	case d.owner == ownOwner:
		return &function{most: many, aggregate: functions.IsAggregate(d.name), build: same(d.name)}
	case d.owner != "" && d.owner != "io.substrait":
		r.refuse("the function %s is from an extension of %s, which gqe does not know", d.name, d.owner)
	case f == nil:
		r.refuse("the function %q is not supported; docs/substrait-reference.md lists those that are", d.name)
	}
	return f
}

// choose takes the first preference that gqe honours.
func (c *call) choose(o *pb.FunctionOption) {
	at := slices.IndexFunc(c.options, func(known option) bool { return strings.EqualFold(known.name, o.Name) })
	if at < 0 {
		c.refuse("the option %q of %s is not supported", o.Name, c.name)
	}
	supported := c.options[at]
	for _, preference := range o.Preference {
		if value := strings.ToUpper(preference); slices.Contains(supported.values, value) {
			if c.chosen == nil {
				c.chosen = map[string]string{}
			}
			c.chosen[supported.name] = value
			return
		}
	}
	c.refuse("the option %s of %s cannot be %s; it can be %s",
		supported.name, c.name, strings.Join(o.Preference, " or "), strings.Join(supported.values, " or "))
}

// result computes the call, in the type that the plan declares for it.
func (c *call) result() *plan.Expr {
	e := c.build(c)
	switch from, to := e.Type, c.returns; {
	case to.Kind == plan.Null || from == to:
		return e
	case from.Kind == plan.Null, from.IsNumber() && to.IsNumber(), from == timestamp && to == date, from == date && to == timestamp:
		return c.convert(e, to)
	case from != boolean || !c.producer.duckDB: // which gives the comparisons of a pushed filter their operands' type
		c.fail("%s gives %s here, but its output type is %s", c.name, from, to)
	}
	return e
}
