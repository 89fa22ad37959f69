package syntax

import "strings"

// Subquery is a query inside an expression.
type Subquery struct {
	at
	Kind  SubqueryKind
	Arg   Expr
	Query *Query
}

// quantified reads ANY or ALL after a comparison. The two forms that mean IN and NOT IN have a node.
func (p *parser) quantified(left Expr, op token) Expr {
	word := p.advance()
	all := word.key == "all"
	if all && op.key != "!=" || !all && op.key != "=" {
		refuse(word, op.text+" "+strings.ToUpper(word.key))
	}
	q := soleQuery(p.bracketedExprs())
	if q == nil {
		refuse(word, strings.ToUpper(word.key)+" over a list")
	}
	return negateIf(all, &Subquery{op.at, InQuery, left, q})
}

func (e *Subquery) format(w *writer) {
	switch e.Kind {
	case Scalar:
		w.put("(", e.Query, ")")
	case Exists:
		w.put("EXISTS(", e.Query, ")")
	case InQuery:
		w.put("(", e.Arg, " = ANY(", e.Query, "))")
	}
}

// SubqueryKind says how a subquery's rows become a value.
type SubqueryKind uint8

// The kinds of subquery.
const (
	Scalar SubqueryKind = iota
	Exists
	InQuery // Arg IN (Query), where Arg may be a Row
)
