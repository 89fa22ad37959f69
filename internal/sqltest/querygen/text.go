package querygen

import (
	"fmt"
	"strings"
)

// node is a piece of SQL that remembers how it may be made smaller. One may stand in several places, as a key of
// GROUP BY does, and then changes in all of them.
type node struct {
	text string
	kids []*node
	// separator comes between the kids that are not dropped.
	separator string
	// dropped is nil unless the node may be left out. Nodes that must go together share it.
	dropped *bool
	// class, if set, is the same for nodes that may stand in for each other.
	class string
	// plain has texts that may stand in for the node.
	plain []string
	// instead, if set, is written in the node's place.
	instead *node
}

// cat joins strings, numbers, nodes and expressions.
func cat(parts ...any) *node {
	n := &node{}
	for _, part := range parts {
		switch part := part.(type) {
		case *node:
			if part != nil {
				n.kids = append(n.kids, part)
			}
		case expr:
			n.kids = append(n.kids, part.node)
		default:
			n.kids = append(n.kids, &node{text: fmt.Sprint(part)})
		}
	}
	return n
}

func list(separator string, kids ...*node) *node { return &node{separator: separator, kids: kids} }

func optional(parts ...any) *node { return droppedWith(new(bool), parts...) }

func droppedWith(dropped *bool, parts ...any) *node {
	n := cat(parts...)
	n.dropped = dropped
	return n
}

// format puts the arguments in place of $1 to $9.
func format(template string, args ...expr) *node {
	var parts []any
	start := 0
	for i := 0; i+1 < len(template); i++ {
		if digit := template[i+1]; template[i] == '$' && digit >= '1' && digit <= '9' {
			parts, start = append(parts, template[start:i], args[digit-'1']), i+2
		}
	}
	return cat(append(parts, template[start:])...)
}

func (n *node) isDropped() bool { return n.dropped != nil && *n.dropped }

// shown lists the nodes that are written directly within n.
func (n *node) shown() (kids []*node) {
	if n.instead != nil {
		return []*node{n.instead}
	}
	for _, kid := range n.kids {
		if !kid.isDropped() {
			kids = append(kids, kid)
		}
	}
	return kids
}

func (n *node) write(b *strings.Builder) {
	b.WriteString(n.text)
	for i, kid := range n.shown() {
		if i > 0 {
			b.WriteString(n.separator)
		}
		kid.write(b)
	}
}

func (n *node) String() string {
	var b strings.Builder
	n.write(&b)
	return b.String()
}

// within lists the nodes that are written anywhere within n, outermost first.
func (n *node) within() []*node {
	all := n.shown()
	for i := 0; i < len(all); i++ {
		all = append(all, all[i].shown()...)
	}
	return all
}

func quote(text string) string {
	if strings.ContainsAny(text, "\n\t") {
		return "e'" + strings.NewReplacer("'", "''", `\`, `\\`, "\n", `\n`, "\t", `\t`).Replace(text) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}
