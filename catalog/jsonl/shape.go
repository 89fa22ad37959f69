package jsonl

import (
	"strings"

	"github.com/gqe/gqe/catalog/internal/blocks"
	"github.com/gqe/gqe/catalog/internal/cell"
	"github.com/gqe/gqe/functions/draft"
	"github.com/gqe/gqe/functions/jsontext"
	"github.com/gqe/gqe/plan"
)

// Values that are deeper, and objects whose keys are more likely data than names, stay JSON.
const (
	deepest     = 16
	mostMembers = 200
	mostColumns = 4096
)

// class is the sort of value that a place has held.
type class uint8

const (
	nothing class = iota
	boolean
	number
	text
	list
	object
	mixed
)

var classes = [...]class{
	jsontext.Bool: boolean, jsontext.Unsigned: number, jsontext.Signed: number, jsontext.Float: number,
	jsontext.String: text, jsontext.Array: list, jsontext.Object: object,
}

// shape describes the values at one place in the records.
type shape struct {
	Name    string
	Class   class
	Fits    cell.Readings
	Members []*shape // an object's in the order that they were met, or a list's one
	Leaf    cell.Column

	tally  blocks.Tally
	record int // the last that was tallied, since only the first of a repeated key counts
	places map[string]int
	typ    plan.Type
}

// become reports whether s is of a class, and not mixed, once it has held a value of it.
func (s *shape) become(c class) bool {
	if s.Class == nothing {
		s.Class, s.Fits = c, ^cell.Readings(0)
	} else if s.Class != c {
		s.Class, s.Members, s.places = mixed, nil, nil
	}
	return s.Class == c
}

// find gives the place of a member, or -1. Records tend to have the same keys in the same order, so it tries a guess first.
func (s *shape) find(name string, guess int) int {
	if guess < len(s.Members) && s.Members[guess].Name == name {
		return guess
	} else if place, ok := s.places[name]; ok {
		return place
	}
	return -1
}

// member finds or adds one. It gives nil if that makes s mixed.
func (s *shape) member(name string, guess, depth int) *shape {
	if place := s.find(name, guess); place >= 0 {
		return s.Members[place]
	}
	if len(s.Members) == mostColumns || depth > 0 && len(s.Members) == mostMembers {
		s.become(mixed)
		return nil
	}
	if s.places == nil {
		s.places = map[string]int{}
	}
	m := &shape{Name: strings.Clone(name)}
	s.places[m.Name], s.Members = len(s.Members), append(s.Members, m)
	return m
}

// learn widens s to hold a value.
func (s *shape) learn(p *cell.Parser, v string, depth int) {
	c := classes[jsontext.KindOf(v)]
	if c >= list && depth == deepest {
		c = mixed
	}
	if c == nothing || !s.become(c) {
		return
	}
	switch c {
	case number:
		s.Fits = p.Fits(v, s.Fits&cell.Literal)
	case text:
		if s.Fits != 0 {
			s.Fits = p.Fits(unquoted(v), s.Fits&p.Allowed(true)&cell.Temporal)
		}
	case list, object:
		i := 0
		for key, child := range jsontext.Children(v) {
			m := s.member(unquoted(key), i, depth)
			if i++; m == nil {
				return
			}
			if m.learn(p, child, depth+1); depth == 0 && m.record != s.record {
				if m.record = s.record; !isNull(child) {
					m.tally.Add(blocks.Tally{Values: 1, Bytes: int64(len(child))})
				}
			}
		}
	default:
	}
}

// merge widens s to hold what other does.
func (s *shape) merge(other *shape, depth int) {
	if s.tally.Add(other.tally); other.Class == nothing || !s.become(other.Class) {
		return
	}
	s.Fits = cell.Both(s.Fits, other.Fits)
	for i, theirs := range other.Members {
		m := s.member(theirs.Name, i, depth)
		if m == nil {
			return
		}
		m.merge(theirs, depth+1)
	}
}

// settle chooses how each scalar is read. JSON says what is text, so dates that could be read in two ways stay so.
func (s *shape) settle(p *cell.Parser) {
	switch s.Leaf.Type = plan.Of(plan.JSON); s.Class {
	case boolean:
		s.Leaf.Type = plan.Of(plan.Bool)
	case number:
		if s.Leaf, _ = p.Settle(s.Fits, nil, false); s.Fits == 0 {
			s.Leaf.Type = plan.Of(plan.Float64)
		}
	case text:
		var doubt string
		if s.Leaf, doubt = p.Settle(s.Fits, nil, false); doubt != "" {
			s.Leaf = cell.Column{Type: plan.Of(plan.String)}
		}
	case list:
		s.member("", 0, 0)
	default:
	}
	for _, m := range s.Members {
		m.settle(p)
	}
}

// prepare makes the types and the maps of a settled shape.
func (s *shape) prepare() {
	s.typ, s.places = s.Leaf.Type, map[string]int{}
	names, members := make([]string, len(s.Members)), make([]plan.Member, len(s.Members))
	for i, m := range s.Members {
		m.prepare()
		if s.places[m.Name], names[i] = i, m.Name; m.Name == "" {
			names[i] = "unnamed"
		}
	}
	for i, name := range cell.Distinct(names) {
		members[i] = plan.Member{Name: name, Type: s.Members[i].typ}
	}
	if s.Class == list {
		s.typ = plan.ListOf(members[0].Type)
	} else if len(members) > 0 {
		s.typ = plan.StructOf(members...)
	}
}

// unquoted is a string's characters, and any other value as it is.
func unquoted(v string) string {
	switch {
	case v == "" || v[0] != '"':
		return v
	case strings.IndexByte(v, '\\') < 0:
		return v[1 : len(v)-1]
	}
	return draft.String(func(w *draft.Writer) { jsontext.Write(w, v, jsontext.Text) })
}
