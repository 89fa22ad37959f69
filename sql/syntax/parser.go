package syntax

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/limit"
)

// Parse reads the statements of a script, which semicolons separate. Positions are offsets in the whole text.
func Parse(text string) (statements []*Statement, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case failure:
			statements, err = nil, r.err
		default:
			panic(r)
		}
	}()
	checkText(text)
	p := &parser{lexer: lexer{text: text}}
	for p.advance(); p.tok.kind != endToken; {
		if !p.accept(";") {
			statements = append(statements, p.statement())
		}
	}
	return statements, nil
}

// ErrTooLong is the error for a text past the limit, which a reader may give before it has read it all.
var ErrTooLong = fault.New(fault.Query, "the SQL text is longer than %d MiB; split it, or read its values from a file", limit.Text>>20)

func checkText(text string) {
	if len(text) > limit.Text {
		fail(at(0), "%w", ErrTooLong)
	} else if utf8.ValidString(text) {
		return
	}
	for i, r := range text {
		if r == utf8.RuneError && !strings.HasPrefix(text[i:], string(utf8.RuneError)) {
			fail(at(i+1), "the SQL text is not valid UTF-8; save it in that encoding")
		}
	}
}

// failure carries the first error up to Parse as a panic, which keeps the grammar free of error checks.
type failure struct{ err error }

func fail(n Node, format string, args ...any) {
	panic(failure{fault.At(fault.Query, n.Pos(), format, args...)})
}

// refuse reports valid SQL that gqe does not run.
func refuse(n Node, what string) {
	panic(failure{fault.At(fault.Unsupported, n.Pos(), "%s is not supported", what)})
}

type parser struct {
	lexer   lexer
	tok     token   // the next token
	ahead   []token // those after it that peek has read
	lastEnd int     // where the token before it ended
	height  Height

	tokens     int       // of the statement so far
	parameters []string  // likewise
	windowUses []*Window // those that wait for their WINDOW clause
}

// advance consumes the next token.
func (p *parser) advance() token {
	t := p.tok
	p.lastEnd = t.end
	if p.tokens++; t.key == ";" {
		p.tokens = 0
	} else if p.tokens > limit.Tokens {
		fail(t, "the statement has more than %d words, values and signs; split it, or read its values from a file", limit.Tokens)
	}
	if len(p.ahead) > 0 {
		p.tok, p.ahead = p.ahead[0], p.ahead[1:]
	} else {
		p.tok = p.lexer.next()
	}
	return t
}

// peek is the token that comes n after the next.
func (p *parser) peek(n int) token {
	if n == 0 {
		return p.tok
	}
	for len(p.ahead) < n {
		p.ahead = append(p.ahead, p.lexer.next())
	}
	return p.ahead[n-1]
}

// is reports whether these keywords or symbols come next, in order.
func (p *parser) is(keys ...string) bool {
	for i, key := range keys {
		if p.peek(i).key != key {
			return false
		}
	}
	return true
}

// isAny reports whether one of these keywords or symbols comes next.
func (p *parser) isAny(keys ...string) bool { return slices.Contains(keys, p.tok.key) }

// accept consumes the keys if they come next.
func (p *parser) accept(keys ...string) bool {
	if !p.is(keys...) {
		return false
	}
	for range keys {
		p.advance()
	}
	return true
}

// acceptAny consumes one of the keys and returns it in upper case, or else returns "".
func (p *parser) acceptAny(keys ...string) string {
	if !p.isAny(keys...) {
		return ""
	}
	return strings.ToUpper(p.advance().key)
}

func (p *parser) expect(key string) token {
	if !p.is(key) {
		if isLetter(key[0]) {
			p.expected(strings.ToUpper(key))
		}
		p.expected(`"` + key + `"`)
	}
	return p.advance()
}

// expected reports that the next token is not what the grammar needs.
func (p *parser) expected(what string) {
	if p.tok.kind == endToken {
		fail(at(p.lastEnd+1), "syntax error at the end of the text: expected %s", what)
	}
	fail(p.tok, "syntax error at %.40q: expected %s", p.lexer.text[p.tok.at-1:p.tok.end], what)
}

// refuseAt refuses the construct called what if its keys come next.
func (p *parser) refuseAt(what string, keys ...string) {
	if p.is(keys...) {
		refuse(p.tok, what)
	}
}

// isName reports whether t can name a column or a table.
func (t token) isName() bool {
	return t.kind == quotedToken || t.kind == wordToken && !reserved[t.key] && !functionOnly[t.key]
}

func (p *parser) name() Name {
	if !p.tok.isName() {
		if p.tok.kind == wordToken {
			p.expected("a name; to use this keyword as one, put it in double quotes")
		}
		p.expected("a name")
	}
	return p.label()
}

// label reads a name where even a keyword can be nothing else: after AS or a dot.
func (p *parser) label() Name {
	if p.tok.kind != wordToken && p.tok.kind != quotedToken && (p.tok.kind != stringToken || p.tok.text == "") {
		p.expected("a name")
	}
	t := p.advance()
	return Name{t.at, t.text}
}

// listEnds are the tokens that may follow a list's trailing comma.
var listEnds = wordSet(") ] ; from where group having window qualify order limit offset union intersect except for using into")

func (t token) endsList() bool { return t.kind == endToken || listEnds[t.key] }

// list reads one or more items with commas between them, and perhaps after them.
func list[T any](p *parser, item func() T) []T {
	items := []T{item()}
	for p.accept(",") && !p.tok.endsList() {
		items = append(items, item())
	}
	return items
}

// bracketed reads a list in round brackets.
func bracketed[T any](p *parser, item func() T) []T {
	p.expect("(")
	items := list(p, item)
	p.expect(")")
	return items
}

// enter starts a subtree. Every cycle in the grammar passes through `defer p.height.Leave(p.enter())`.
func (p *parser) enter() int {
	outer := p.height.Enter()
	p.grow(0)
	return outer
}

// grow notes that the subtree read so far is about to get so many new nodes above it.
func (p *parser) grow(levels int) {
	if err := p.height.Grow(levels, p.tok.Pos()); err != nil {
		panic(failure{err})
	}
}
