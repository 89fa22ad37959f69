package substrait

import (
	"context"
	"strings"
	"time"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/limit"
	"github.com/gqe/gqe/plan"
)

// Resolver finds the tables that a plan names.
type Resolver interface {
	// Table finds a table by its name, without regard to case.
	Table(name string) (plan.Table, bool)
	// TableNames lists the names that Table knows.
	TableNames() []string
	// File opens files, globs and folders as one table.
	File(ctx context.Context, paths ...string) (plan.Table, error)
}

// Env is what a plan is read against.
type Env struct {
	Tables Resolver
	// Evaluate computes the constants that a plan holds as values: a fetch's bounds and the cells of a virtual table.
	Evaluate plan.Evaluator
}

// Read translates a Substrait plan, binary or JSON. The result is what sql.Bind would give, ready for the optimizer.
func Read(ctx context.Context, data []byte, env Env) (query *plan.Query, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			query, err = nil, r.err
		default:
			panic(r)
		}
	}()
	session := functions.Session{Start: time.Now()}
	env.Evaluate = session.Evaluator(env.Evaluate)
	r := &reader{
		ctx: ctx, env: env, out: &plan.Query{}, room: limit.NodesFor(len(data)),
		sizes: plan.Sizes{}, used: map[plan.ColumnID]bool{}, unreadable: map[plan.ColumnID]error{}, shared: map[int32]*subtree{},
	}
	r.plan = r.decode(data)
	r.producer = producerOf(r.plan.GetVersion(), r.emits)
	r.declare()
	r.root()
	r.enforceRequired()
	r.simplifyScans()
	session.Apply(r.out)
	return r.out, nil
}

// reader translates one plan.
type reader struct {
	trail
	ctx  context.Context
	env  Env
	plan *pb.Plan
	out  *plan.Query

	producer   producer
	emits      bool // some relation has an emit mapping
	functions  map[uint32]declaration
	userTypes  map[uint32]string
	variations map[uint32]string
	shared     map[int32]*subtree

	// outer has the fields that each enclosing subquery stands among, the nearest last.
	outer [][]plan.Column
	// lambdas has the parameters of each enclosing lambda in this relation, the nearest last.
	lambdas [][]*plan.Expr
	// windows collects those of a project's expressions. It is nil wherever there can be none.
	windows    *[]*plan.Window
	recursions []*recursion

	used       map[plan.ColumnID]bool
	unreadable map[plan.ColumnID]error // the fields that no node gives, with the reason
	required   []requirement
	scans      []*plan.Project // each over its Scan

	fields         int // of its messages
	depth, deepest int
	room           int // for the nodes of expressions, counting a shared one at each use
	sizes          plan.Sizes
}

// producer is how the writer of a plan departs from the specification.
type producer struct {
	duckDB, dataFusion bool
	projectReplaces    bool // a project gives only its expressions
	zeroCountOmitted   bool // from before a fetch could tell a count of 0 from none
	unversioned        bool
}

func producerOf(v *pb.Version, emits bool) producer {
	name := strings.ToLower(v.GetProducer())
	p := producer{duckDB: name == "duckdb", dataFusion: name == "datafusion", unversioned: v.GetMajorNumber()+v.GetMinorNumber() == 0}
	before := func(minor uint32) bool {
		return !p.unversioned && v.GetMajorNumber() == 0 && v.GetMinorNumber() < minor
	}
	// Both began to append when they began to write emit mappings.
	p.projectReplaces = !emits && (p.duckDB && before(54) || p.dataFusion && before(63))
	p.zeroCountOmitted = before(63)
	return p
}

// declaration is a function as a plan's extensions name it.
type declaration struct {
	name  string // without its signature
	owner string // of its extension; empty if the plan does not say
}

func (r *reader) declare() {
	owners := map[uint32]string{}
	for _, u := range r.plan.ExtensionUrns {
		owners[u.ExtensionUrnAnchor] = ownerOf(u.Urn)
	}
	r.functions, r.userTypes, r.variations = map[uint32]declaration{}, map[uint32]string{}, map[uint32]string{}
	for i, e := range r.plan.Extensions {
		if t := e.GetExtensionType(); t != nil {
			r.userTypes[t.TypeAnchor] = t.Name
		}
		if v := e.GetExtensionTypeVariation(); v != nil {
			r.variations[v.TypeVariationAnchor] = v.Name
		}
		f := e.GetExtensionFunction()
		if f == nil {
			continue
		}
		name, _, _ := strings.Cut(f.Name, ":")
		d := declaration{strings.ToLower(name), owners[f.ExtensionUrnReference]}
		if other, taken := r.functions[f.FunctionAnchor]; taken && other != d {
			r.pushAt("extensions", i)
			r.fail("the function anchor %d stands for both %s and %s", f.FunctionAnchor, other.name, d.name)
		}
		r.functions[f.FunctionAnchor] = d
	}
}

func (r *reader) root() {
	index := -1
	for i, rel := range r.plan.Relations {
		if rel.GetRoot() != nil {
			if index >= 0 {
				r.pushAt("relations", i)
				r.refuse("a plan with several roots is not supported; send each as a plan of its own")
			}
			index = i
		}
	}
	var result relation
	var names []string
	switch {
	case index >= 0:
		defer r.pop(r.pushAt("relations", index))
		r.push("root")
		root := r.plan.Relations[index].GetRoot()
		result, names = r.relation("input", root.Input), root.Names
	case len(r.plan.Relations) == 1:
		defer r.pop(r.pushAt("relations", 0))
		result = r.relation("rel", r.plan.Relations[0].GetRel())
		for _, c := range result.fields {
			names = append(names, c.Name)
		}
	default:
		r.fail("the plan has no root relation")
	}
	node := r.exactly(result)
	if names = r.nameResult(node, names); len(names) == 0 {
		r.refuse("a result with no fields is not supported")
	} else if len(names) > limit.Columns {
		r.fail("the plan is too large: its result has more than %d fields", limit.Columns)
	}
	r.out.Root, r.out.Names = node, names
}

// constant computes an expression that is needed before the query runs.
func (r *reader) constant(e *plan.Expr) plan.Value {
	if e.Kind == plan.ExprLiteral {
		return e.Value
	}
	if varies(e) || functions.InLambda(e) {
		r.refuse("a field or a subquery is not supported here; use a constant")
	}
	v, err := r.env.Evaluate(e)
	r.check(err)
	return v
}

func varies(e *plan.Expr) (found bool) {
	e.Walk(func(e *plan.Expr) bool {
		found = found || e.Kind == plan.ExprColumn || e.Kind == plan.ExprSubquery
		return !found
	})
	return found
}
