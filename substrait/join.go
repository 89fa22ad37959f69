package substrait

import (
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"

	"github.com/gqe/gqe/internal/relational"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/substrait/extension"
)

type twoInputs interface {
	GetLeft() *pb.Rel
	GetRight() *pb.Rel
	GetAdvancedExtension() *extensions.AdvancedExtension
}

// joinCondition reads a join's condition over the given fields. It gives nil for true.
type joinCondition func(left, right []plan.Column) *plan.Expr

var joinKinds = map[string]plan.JoinKind{
	"INNER": plan.InnerJoin, "OUTER": plan.FullJoin, "LEFT": plan.LeftJoin, "RIGHT": plan.RightJoin,
	"LEFT_SINGLE": plan.LeftJoin, "RIGHT_SINGLE": plan.LeftJoin, "LEFT_SEMI": plan.SemiJoin, "RIGHT_SEMI": plan.SemiJoin,
	"LEFT_ANTI": plan.AntiJoin, "RIGHT_ANTI": plan.AntiJoin, "LEFT_MARK": plan.MarkJoin, "RIGHT_MARK": plan.MarkJoin,
}

// join takes the type by name, since each kind of join relation numbers them differently.
func (r *reader) join(rel twoInputs, typeName string, on joinCondition, after *pb.Expression) relation {
	typeName = strings.TrimPrefix(typeName, "JOIN_TYPE_")
	kind, ok := joinKinds[typeName]
	if !ok {
		r.fail("the join has no type")
	}
	// kept is the side whose rows a one-sided join gives. The optimizer picks the build side in any case.
	kept, depth := r.relation("left", rel.GetLeft()), len(r.outer)
	lateral := r.enhancement(rel.GetAdvancedExtension(), &extension.Lateral{})
	if lateral && typeName != "INNER" && typeName != "LEFT" {
		r.fail("a lateral join must be inner or left")
	} else if lateral {
		r.outer = append(r.outer, kept.fields)
	}
	other := r.relation("right", rel.GetRight())
	r.outer = r.outer[:depth]
	mirrored, condition := strings.HasPrefix(typeName, "RIGHT_"), on
	if mirrored {
		kept, other = other, kept
		condition = func(kept, other []plan.Column) *plan.Expr { return on(other, kept) }
	}
	if strings.HasSuffix(typeName, "_SINGLE") {
		kept, other = r.atMostOneMatch(kept, other, condition)
	}
	node := &plan.Join{Kind: kind, Left: kept.node, Right: other.node, Cond: condition(kept.fields, other.fields)}
	node.Lateral = lateral && relational.Reads(other.node, kept.node)
	out := relation{node, kept.fields}
	switch {
	case kind == plan.SemiJoin || kind == plan.AntiJoin:
	case kind == plan.MarkJoin && (r.producer.dataFusion || node.Cond == nil): // DataFusion's mark is never NULL
		node.Mark = r.out.NewColumn("mark", boolean)
		out.fields = append(slices.Clip(out.fields), node.Mark)
	case kind == plan.MarkJoin:
		marked := r.extend(kept)
		out = relation{marked, append(slices.Clip(out.fields), relational.Add(r.out, marked, "mark", r.anyRow(other.node, node.Cond)))}
	case mirrored:
		out.fields = slices.Concat(other.fields, kept.fields)
	default:
		out.fields = slices.Concat(kept.fields, other.fields)
	}
	if after != nil {
		out = r.filter(out, "postJoinFilter", after)
	}
	return out
}

// atMostOneMatch makes a row of kept fail if it has several matches, as a scalar subquery does.
func (r *reader) atMostOneMatch(kept, other relation, on joinCondition) (_, _ relation) {
	if relational.Correlated(other.node) {
		r.refuse("a single join to a correlated relation is not supported")
	}
	cte := &plan.CTE{Name: "single", Root: r.extend(other)}
	matches := r.readShared(cte, other.fields)
	if condition := on(kept.fields, matches.fields); condition != nil {
		matches.node = &plan.Filter{Input: matches.node, Cond: condition}
	}
	one := &plan.Project{Input: matches.node}
	relational.Add(r.out, one, "match", plan.BoolLit(true))
	kept.node = &plan.Filter{Input: kept.node, Cond: r.bind(plan.OpCoalesce, scalarOf(one), plan.BoolLit(true))}
	return kept, r.readShared(cte, other.fields)
}

func (r *reader) onExpression(e *pb.Expression) joinCondition {
	return func(left, right []plan.Column) *plan.Expr {
		if e == nil {
			return nil
		}
		return r.condition("expression", e, slices.Concat(left, right))
	}
}

type keyedJoin interface {
	GetKeys() []*pb.ComparisonJoinKey
	GetLeftKeys() []*pb.Expression_FieldReference
	GetRightKeys() []*pb.Expression_FieldReference
}

func (r *reader) onKeys(rel keyedJoin) joinCondition {
	return func(left, right []plan.Column) *plan.Expr {
		keys := rel.GetKeys()
		if len(keys) == 0 {
			if len(rel.GetLeftKeys()) != len(rel.GetRightKeys()) {
				r.fail("the join has %d left keys and %d right keys", len(rel.GetLeftKeys()), len(rel.GetRightKeys()))
			}
			for i, key := range rel.GetLeftKeys() {
				keys = append(keys, &pb.ComparisonJoinKey{Left: key, Right: rel.GetRightKeys()[i]})
			}
		}
		terms := make([]*plan.Expr, len(keys))
		for i, key := range keys {
			mark := r.pushAt("keys", i)
			terms[i] = r.bind(r.keyOperator(key.Comparison), r.field(key.Left, left), r.field(key.Right, right))
			r.pop(mark)
		}
		return plan.And(terms...)
	}
}

func (r *reader) keyOperator(c *pb.ComparisonJoinKey_ComparisonType) string {
	switch {
	case c == nil, c.GetSimple() == pb.ComparisonJoinKey_SIMPLE_COMPARISON_TYPE_EQ:
		return plan.OpEq
	case c.GetSimple() != pb.ComparisonJoinKey_SIMPLE_COMPARISON_TYPE_IS_NOT_DISTINCT_FROM:
		r.refuse("a join key must be compared by EQ or IS_NOT_DISTINCT_FROM")
	}
	return plan.OpSame
}
