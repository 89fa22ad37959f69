package syntax

import (
	"slices"
	"strconv"
)

// maxParameters is what database protocols commonly allow, and bounds the list that $N makes.
const maxParameters = 1<<16 - 1

// Parameter is ?, $1 or $name: a value that is given when the statement runs.
type Parameter struct {
	at
	Index int    // in its Statement's Parameters
	Name  string // as written; a ? has its number
}

func (e *Parameter) format(w *writer) { w.put("$", e.Name) }

func (p *parser) parameter() Expr {
	mark := p.advance()
	number, name := len(p.parameters)+1, ""
	switch adjacent := int(p.tok.at)-1 == mark.end; {
	case adjacent && p.tok.kind == numberToken:
		var err error
		if number, err = strconv.Atoi(p.advance().text); err != nil {
			number = 0
		}
	case adjacent && p.tok.kind == wordToken && mark.key == "$":
		name = p.advance().text
	case mark.key == "$":
		fail(mark, "syntax error: write a parameter as ?, $1 or $name")
	}
	if number < 1 || number > maxParameters {
		fail(mark, "parameters are numbered from 1 to %d", maxParameters)
	}
	if len(p.parameters) > 0 && isDigit(p.parameters[0][0]) != (name == "") {
		fail(mark, "a statement cannot have both named and numbered parameters; use one kind")
	}
	if name == "" {
		for len(p.parameters) < number {
			p.parameters = append(p.parameters, strconv.Itoa(len(p.parameters)+1))
		}
		return &Parameter{mark.at, number - 1, p.parameters[number-1]}
	}
	i := slices.Index(p.parameters, Fold(name))
	if i < 0 {
		i, p.parameters = len(p.parameters), append(p.parameters, Fold(name))
	}
	return &Parameter{mark.at, i, name}
}
