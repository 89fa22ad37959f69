package syntax

import "strconv"

// standardTypes maps the keywords that name types to the spelling that DuckDB prints.
var standardTypes = map[string]string{
	"int": "INTEGER", "integer": "INTEGER", "smallint": "SMALLINT", "bigint": "BIGINT", "boolean": "BOOLEAN",
	"real": "FLOAT", "float": "FLOAT", "decimal": "DECIMAL", "dec": "DECIMAL", "numeric": "DECIMAL", "varchar": "VARCHAR",
	"char": "VARCHAR", "character": "VARCHAR", "nchar": "VARCHAR", "timestamp": "TIMESTAMP", "time": "TIME", "interval": "INTERVAL",
}

// startsTypedLiteral reports whether something like DATE '2000-01-01' comes next.
func (p *parser) startsTypedLiteral() bool {
	if !p.tok.isName() {
		return false
	}
	next := p.peek(1)
	return next.kind == stringToken || p.is("double", "precision") && p.peek(2).kind == stringToken ||
		p.isAny("timestamp", "time") && (next.key == "with" || next.key == "without") && p.peek(2).key == "time" ||
		standardTypes[p.tok.key] != "" && next.key == "("
}

func (p *parser) typeName() Type {
	defer p.height.Leave(p.enter())
	t := p.elementType()
	for p.isAny("[", "array") {
		p.grow(1)
		t = Type{at: t.at, Members: []Member{{Type: t}}}
		if p.accept("array"); p.accept("[") {
			if !p.is("]") {
				t.Params = []int{p.typeParam()}
			}
			p.expect("]")
		}
	}
	return t
}

// nestedType reads STRUCT(a T), TUPLE(T) or MAP(K, V).
func (p *parser) nestedType() Type {
	word := p.advance()
	t := Type{at: word.at, Name: map[string]string{"struct": "STRUCT", "row": "STRUCT", "tuple": "TUPLE", "map": "MAP"}[word.key]}
	t.Members = bracketed(p, func() (m Member) {
		if t.Name == "STRUCT" {
			m.Name = p.label()
		}
		m.Type = p.typeName()
		return m
	})
	return t
}

// elementType reads a type up to any square brackets.
func (p *parser) elementType() Type {
	if !p.tok.isName() && !p.is("union") {
		p.expected("a type")
	}
	if p.isAny("struct", "row", "tuple", "map") {
		return p.nestedType()
	}
	if p.isAny("union", "enum") {
		refuse(p.tok, "the type "+p.tok.text)
	}
	word := p.advance()
	t := Type{at: word.at, Name: word.text}
	if name := standardTypes[word.key]; name != "" {
		t.Name = name
	}
	switch {
	case word.key == "double" && p.accept("precision"):
		t.Name = "DOUBLE"
	case t.Name == "VARCHAR":
		p.accept("varying")
	}
	if p.is("(") {
		t.Params = bracketed(p, p.typeParam)
	}
	if t.Name == "TIMESTAMP" || t.Name == "TIME" {
		if !p.accept("without", "time", "zone") && p.accept("with", "time", "zone") {
			t.Name += " WITH TIME ZONE"
		}
	}
	return t
}

func (p *parser) typeParam() int {
	n, err := strconv.Atoi(p.tok.text)
	if p.tok.kind != numberToken || err != nil {
		p.expected("a small whole number")
	}
	p.advance()
	return n
}
