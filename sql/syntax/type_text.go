package syntax

// TypeAt reads a type that is spelled in a string, and places all its parts where that stands.
func TypeAt(n Node, text string) (t Type, ok bool) {
	defer func() {
		if r := recover(); r != nil {
			if _, ours := r.(failure); !ours {
				panic(r)
			}
		}
	}()
	p := &parser{lexer: lexer{text: text}}
	p.advance()
	t = p.typeName()
	t.moveTo(at(n.Pos()))
	return t, p.tok.kind == endToken
}

func (t *Type) moveTo(place at) {
	t.at = place
	for i := range t.Members {
		t.Members[i].Type.moveTo(place)
	}
}
