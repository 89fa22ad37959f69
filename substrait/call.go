package substrait

import (
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/plan"
)

// function is how one of Substrait's functions is computed from gqe's.
type function struct {
	group       string   // a section of the reference page
	names       []string // the specification's, and then those that some producer uses
	least, most int      // value arguments
	enums       int      // the most enumeration arguments
	aggregate   bool
	windowOnly  bool // it is an aggregate only over a window
	lambda      bool // its second argument is one, which it is given as the list of its results for the first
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

// role is where a call stands.
type role uint8

const (
	perRow role = iota
	inGroups
	overWindow
)

// call is one use of a function.
type call struct {
	*reader
	*function
	name    string
	role    role
	args    []*plan.Expr
	words   []string          // the enumeration arguments, in upper case
	chosen  map[string]string // by option
	returns plan.Type         // of kind Null if the plan does not say

	// over computes one of gqe's aggregates over the rows of a measure or a frame.
	over     func(name string, args ...*plan.Expr) *plan.Expr
	distinct bool
	order    []plan.SortKey
}

type invocation interface {
	GetFunctionReference() uint32
	GetArguments() []*pb.FunctionArgument
	GetOptions() []*pb.FunctionOption
	GetOutputType() *pb.Type
}

func (r *reader) call(m invocation, fields []plan.Column, as role) *call {
	d, ok := r.functions[m.GetFunctionReference()]
	if !ok {
		r.fail("no function is declared with the anchor %d", m.GetFunctionReference())
	}
	c := &call{reader: r, function: r.lookUp(d), name: d.name, role: as}
	switch {
	case c.windowOnly && as != overWindow:
		r.fail("%s is a window function, and needs a window", d.name)
	case c.function.aggregate && as == perRow:
		r.fail("%s is an aggregate, not a scalar, function", d.name)
	case !c.function.aggregate && as != perRow:
		r.fail("%s is not an aggregate function", d.name)
	}
	for i, arg := range m.GetArguments() {
		mark := r.pushAt("arguments", i)
		switch arg := arg.ArgType.(type) {
		case *pb.FunctionArgument_Enum:
			c.words = append(c.words, strings.ToUpper(arg.Enum))
		case *pb.FunctionArgument_Value:
			c.args = append(c.args, c.argument(arg.Value, fields))
		default:
			r.fail("%s takes no such argument", d.name)
		}
		r.pop(mark)
	}
	if old, ok := m.(interface{ GetArgs() []*pb.Expression }); ok && len(m.GetArguments()) == 0 && !c.lambda {
		c.args = r.exprs("args", old.GetArgs(), fields)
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

func (c *call) argument(e *pb.Expression, fields []plan.Column) *plan.Expr {
	if !c.lambda || len(c.args) != 1 {
		return c.expr("value", e, fields)
	}
	if e.GetLambda() == nil {
		c.fail("%s takes a lambda here, not %s", c.name, c.expr("value", e, fields).Type)
	}
	return c.mapped(c.args[0], e.GetLambda(), fields)
}

// fixed is an argument that must be a constant, as a literal of type t.
func (c *call) fixed(place int, t plan.Type) *plan.Expr {
	return plan.Lit(t, c.constant(c.convert(c.args[place], t)))
}

func (r *reader) lookUp(d declaration) *function {
	f := known[d.name]
	switch {
	case d.owner == ownOwner:
		return ownFunction(d.name)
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
	case from.IsNested() && alike(from, to, func(a, b plan.Type) bool { return converts(a, b) || a.IsNumber() && b.IsNumber() }):
		return c.byPlace(e, to)
	case from != boolean || !c.producer.duckDB: // which gives the comparisons of a pushed filter their operands' type
		c.fail("%s gives %s here, but its output type is %s", c.name, from, to)
	}
	return e
}
