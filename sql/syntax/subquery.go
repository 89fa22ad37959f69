package syntax

// SubqueryKind says how a subquery's rows become a value.
type SubqueryKind uint8

// The kinds of subquery.
const (
	Scalar SubqueryKind = iota
	Exists
	InQuery // Arg IN (Query), where Arg may be a Row
)

// Subquery is a query inside an expression.
type Subquery struct {
	at
	Kind  SubqueryKind
	Arg   Expr
	Query *Query
}

// Quantified is Arg Op ANY (Query), for a comparison other than =. ALL is the negation of ANY with the opposite comparison.
type Quantified struct {
	at
	Op    string
	Arg   Expr
	Query *Query
}

var oppositeComparisons = map[string]string{"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

// quantified reads ANY or ALL after a comparison. A list in place of the query is unnested.
func (p *parser) quantified(left Expr, op token) Expr {
	word := p.advance()
	all, comparison := word.key == "all", op.key
	if oppositeComparisons[comparison] == "" {
		fail(word, "syntax error: ANY and ALL can only follow =, <>, <, <=, > or >=")
	}
	if all {
		comparison = oppositeComparisons[comparison]
	}
	items := p.bracketedExprs()
	if len(items) > 1 {
		fail(items[1], "ANY and ALL take one subquery or list; put several values in square brackets")
	}
	q := soleQuery(items)
	if q == nil {
		elements := &Call{at: word.at, Name: "unnest", Args: items}
		q = &Query{at: word.at, Body: &Select{at: word.at, Items: []Item{{Expr: elements}}}}
	}
	if comparison == "=" {
		return negateIf(all, &Subquery{op.at, InQuery, left, q})
	}
	return negateIf(all, &Quantified{op.at, comparison, left, q})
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

func (e *Quantified) format(w *writer) { w.put("(", e.Arg, " ", e.Op, " ANY(", e.Query, "))") }
