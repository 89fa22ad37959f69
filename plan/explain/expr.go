package explain

import (
	"strconv"
	"strings"

	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/plan"
)

// namer spells columns and expressions. A name that several columns share is followed by # and the column's ID.
type namer struct {
	names  map[plan.ColumnID]string
	shared map[string]bool
}

func newNamer(roots ...plan.Node) namer {
	n := namer{map[plan.ColumnID]string{}, map[string]bool{"": true}}
	taken := map[string]bool{}
	for _, root := range roots {
		plan.Walk(root, func(node plan.Node) {
			for _, c := range node.Columns() {
				if _, seen := n.names[c.ID]; !seen {
					n.names[c.ID] = c.Name
					n.shared[c.Name] = n.shared[c.Name] || taken[c.Name]
					taken[c.Name] = true
				}
			}
		})
	}
	return n
}

func (n namer) name(id plan.ColumnID, fallback string) string {
	name, ok := n.names[id]
	if !ok {
		name = fallback
	}
	if name == "" || n.shared[name] {
		return name + "#" + strconv.Itoa(int(id))
	}
	return name
}

func (n namer) column(c plan.Column) string { return n.name(c.ID, c.Name) }

// How tightly each infix operator binds. Everything else is written so that it needs no brackets.
var binding = map[string]int{
	plan.OpOr: 1, plan.OpAnd: 2, plan.OpNot: 3, plan.OpIsNull: 4, plan.OpIn: 4, plan.OpSame: 4,
	plan.OpEq: 4, plan.OpNe: 4, plan.OpLt: 4, plan.OpLe: 4, plan.OpGt: 4, plan.OpGe: 4, "like": 4, "||": 5,
	plan.OpAdd: 6, plan.OpSub: 6, plan.OpMul: 7, plan.OpDiv: 7, plan.OpQuo: 7, plan.OpRem: 7,
}

func (n namer) expr(e *plan.Expr) string {
	if e == nil {
		return "true"
	}
	switch e.Kind {
	case plan.ExprColumn:
		return n.name(e.Column, e.Name)
	case plan.ExprLiteral:
		return literal(e.Type, e.Value)
	case plan.ExprCast:
		return "cast(" + n.expr(e.Args[0]) + " as " + e.Type.String() + ")"
	case plan.ExprSubquery:
		switch e.Subquery.Kind {
		case plan.SubqueryExists:
			return "exists(subquery)"
		case plan.SubqueryIn:
			return "((" + n.list(e.Args) + ") in (subquery))"
		}
		return "(subquery)"
	}
	return n.call(e)
}

func (n namer) call(e *plan.Expr) string {
	level, infix := binding[e.Name]
	operand := func(i int) string {
		a := e.Args[i]
		if inner, ok := binding[a.Name]; ok && a.Kind == plan.ExprCall && (inner < level || inner == level && (i > 0 || level == 4)) {
			return "(" + n.expr(a) + ")"
		}
		return n.expr(a)
	}
	switch {
	case e.IsNotNull():
		return strings.TrimSuffix(n.expr(e.Args[0]), "null") + "not null"
	case e.Is(plan.OpNot):
		return "not " + operand(0)
	case e.Is(plan.OpIsNull):
		return operand(0) + " is null"
	case e.Is(plan.OpIn):
		return operand(0) + " in (" + n.list(e.Args[1:]) + ")"
	case e.Is(plan.OpCase):
		text := "case"
		for i := 0; i+1 < len(e.Args); i += 2 {
			text += " when " + n.expr(e.Args[i]) + " then " + n.expr(e.Args[i+1])
		}
		return text + " else " + n.expr(e.Args[len(e.Args)-1]) + " end"
	case infix && len(e.Args) > 1:
		return joined(len(e.Args), " "+e.Name+" ", operand)
	}
	return e.Name + "(" + n.list(e.Args) + ")"
}

func (n namer) list(exprs []*plan.Expr) string {
	return joined(len(exprs), ", ", func(i int) string { return n.expr(exprs[i]) })
}

func (n namer) columns(cols []plan.Column) string {
	return joined(len(cols), ", ", func(i int) string { return n.column(cols[i]) })
}

// defined spells a column with the expression that gives it.
func (n namer) defined(c plan.Column, e *plan.Expr) string {
	if e.Kind == plan.ExprColumn && e.Column == c.ID {
		return n.column(c)
	}
	return n.expr(e) + " as " + n.column(c)
}

func joined(count int, separator string, item func(int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

// literal also spells the types whose form package plan does not know.
func literal(t plan.Type, v plan.Value) string {
	switch {
	case v.Null:
	case t.IsNested():
		return string(spell.Append(nil, t, v))
	case t.Kind == plan.UUID || t.Kind == plan.Time || t.Kind == plan.TimestampTZ || t.Kind == plan.Blob:
		return t.String() + " '" + string(spell.Append(nil, t, v)) + "'"
	}
	return v.Literal(t)
}
