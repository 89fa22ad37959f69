package syntax

import "strings"

// power is how tightly an operator binds.
type power uint8

const (
	noPower power = iota
	orPower
	andPower
	notPower
	isPower
	comparePower
	matchPower // BETWEEN, IN and LIKE
	otherPower // || and the bit operators
	addPower
	multiplyPower
	exponentPower
	zonePower // AT TIME ZONE
	signPower
	suffixPower
)

var infixPowers = func() map[string]power {
	powers := map[string]power{}
	for pow, keys := range map[power]string{
		orPower:       "or",
		andPower:      "and",
		isPower:       "is isnull notnull",
		comparePower:  "= == != <> < <= > >=",
		matchPower:    "between in like ilike similar glob ~~ !~~ ~~* !~~*",
		otherPower:    "|| & | << >> ^@ ~ !~ ~* !~* ~~~ -> ->> <-> <=> && @> <@",
		addPower:      "+ -",
		multiplyPower: "* / // %",
		exponentPower: "^ **",
		suffixPower:   ":: [ . ! collate",
		zonePower:     "at",
	} {
		for key := range strings.FieldsSeq(keys) {
			powers[key] = pow
		}
	}
	return powers
}()

var canonicalOperators = map[string]string{"==": "=", "<>": "!=", "like": "~~", "ilike": "~~*", "glob": "~~~"}

func (p *parser) expr() Expr { return p.exprAbove(noPower) }

// exprAbove reads an expression whose operators all bind more tightly than floor.
func (p *parser) exprAbove(floor power) Expr {
	defer p.height.Leave(p.enter())
	left := p.prefixed()
	for last := noPower; ; {
		pow := p.nextPower()
		if pow <= floor {
			return left
		}
		if pow == comparePower && last == comparePower {
			fail(p.tok, "syntax error: comparisons do not chain; join them with AND")
		}
		p.grow(1)
		left, last = p.infix(left, pow), pow
	}
}

// nextPower is the power of the infix or suffix operator that comes next, if one does.
func (p *parser) nextPower() power {
	switch {
	case p.is("not", "null"):
		return isPower
	case p.is("not") && infixPowers[p.peek(1).key] == matchPower && p.peek(1).kind == wordToken:
		return matchPower
	case p.is("at") && !p.is("at", "time"):
		return noPower
	}
	return infixPowers[p.tok.key]
}

func (p *parser) prefixed() Expr {
	op := p.tok
	switch {
	case p.accept("not"):
		return &Unary{op.at, "NOT", p.exprAbove(notPower)}
	case p.accept("~"), p.accept("@"):
		return &Unary{op.at, op.key, p.exprAbove(otherPower)}
	case p.accept("+"), p.accept("-"):
		arg := p.exprAbove(signPower)
		// The sign is part of a number, which makes -2147483648 an INTEGER.
		if n, ok := arg.(*Literal); ok && n.Kind == Number && op.key == "-" {
			digits, negative := strings.CutPrefix(n.Text, "-")
			if !negative {
				digits = "-" + digits
			}
			return &Literal{op.at, Number, digits}
		}
		return &Unary{op.at, op.key, arg}
	}
	return p.primary()
}

func (p *parser) infix(left Expr, pow power) Expr {
	not := p.accept("not")
	op := p.advance()
	if canonical := canonicalOperators[op.key]; canonical != "" {
		op.key = canonical
	}
	switch op.key {
	case "and", "or":
		return p.logic(left, op, pow)
	case "collate":
		if !p.accept("nocase") || p.is(".") {
			refuse(op, "COLLATE with anything but NOCASE")
		}
		return &Unary{op.at, NoCase, left}
	case "::":
		return &Cast{op.at, left, p.typeName()}
	case "[":
		return p.subscript(left, op)
	case ".":
		return p.dotted(left, op)
	case "!":
		return CallAt(op, "factorial", left)
	case "at":
		p.expect("time")
		p.expect("zone")
		return CallAt(op, "timezone", p.exprAbove(pow), left)
	case "~", "!~", "~*", "!~*", "similar":
		return negateIf(not, p.regexpMatch(left, op, pow))
	case "~~~":
		return negateIf(not, &Binary{op.at, op.key, left, p.exprAbove(pow)})
	case "->":
		// In DuckDB all that follows is the path. Here it ends at any other operator, where that would be an error.
		path := p.exprAbove(pow)
		for p.is("||") {
			p.grow(1)
			path = p.infix(path, pow)
		}
		return &Binary{op.at, op.key, left, path}
	case "is":
		return p.isTest(left, op)
	case "isnull", "notnull", "null":
		return &IsNull{op.at, left, op.key != "isnull"}
	case "in":
		return negateIf(not, p.in(left, op))
	case "between":
		p.refuseAt("BETWEEN SYMMETRIC", "symmetric")
		low := p.exprAbove(notPower)
		p.expect("and")
		return negateIf(not, &Between{op.at, left, low, p.exprAbove(pow)})
	}
	if p.isAny("any", "some", "all") {
		return p.quantified(left, op)
	}
	right := p.exprAbove(pow)
	if op.kind == wordToken && p.accept("escape") {
		return negateIf(not, &Call{at: op.at, Name: Fold(op.text) + "_escape", Args: []Expr{left, right, p.exprAbove(pow)}})
	}
	if not {
		op.key = "!" + op.key
	}
	return &Binary{op.at, op.key, left, right}
}

// NoCase is the Op of the Unary that is written after its argument.
const NoCase = "COLLATE NOCASE"

func negateIf(not bool, e Expr) Expr {
	if not {
		return &Unary{at(e.Pos()), "NOT", e}
	}
	return e
}

// logic reads a whole chain of AND or of OR as one node, so that its length does not count as depth.
func (p *parser) logic(first Expr, op token, pow power) Expr {
	chain := &Logic{at: op.at, Op: strings.ToUpper(op.key)}
	for term := first; ; term = p.exprAbove(pow) {
		if inner, ok := term.(*Logic); ok && inner.Op == chain.Op {
			chain.Terms = append(chain.Terms, inner.Terms...)
		} else {
			chain.Terms = append(chain.Terms, term)
		}
		if term != first && !p.accept(op.key) {
			return chain
		}
	}
}

// isTest reads what follows IS.
func (p *parser) isTest(left Expr, op token) Expr {
	not := p.accept("not")
	distinctness := map[bool]string{true: "IS DISTINCT FROM", false: "IS NOT DISTINCT FROM"}
	switch {
	case p.accept("null"), p.accept("unknown"):
		return &IsNull{op.at, left, not}
	case p.isAny("true", "false"):
		return &Binary{op.at, distinctness[not], &Cast{op.at, left, Type{at: op.at, Name: "BOOLEAN"}}, p.primary()}
	case !p.accept("distinct", "from"):
		p.expected("NULL, TRUE, FALSE or DISTINCT FROM")
	}
	return &Binary{op.at, distinctness[!not], left, p.exprAbove(isPower)}
}

// in reads what follows IN.
func (p *parser) in(left Expr, op token) Expr {
	if !p.is("(") {
		return CallAt(op, "contains", p.exprAbove(matchPower), left)
	}
	if p.accept("(", ")") {
		return &In{op.at, left, nil}
	}
	items := p.bracketedExprs()
	if q := soleQuery(items); q != nil {
		return &Subquery{op.at, InQuery, left, q}
	}
	return &In{op.at, left, items}
}
