package parquet

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/plan"
)

// maxSchemaDepth lets a level fit a byte. A list takes two of them.
const maxSchemaDepth = 250

// shape is a nested value, or a part of one, as its leaves' levels describe it.
type shape struct {
	plan.Type
	parts    []*shape // a struct's members, or the one element of a list or map
	from, to int      // its leaves, among the column's
	// outer is the definition level at which the value has a place, and defined the one at which it is not NULL either.
	outer, defined uint8
	repeats        uint8 // how many lists it lies in
	isKey          bool
}

// leafColumn is the flat values at one place in a nested column.
type leafColumn struct {
	column
	defined, repeats uint8 // the highest levels
}

// shaper walks one column's part of a schema, which is known to be a tree.
type shaper struct {
	rest    []format.SchemaElement
	depth   int
	leaves  []leafColumn
	refusal string
}

func isGroup(e *format.SchemaElement) bool { return e.NumChildren.V > 0 || !e.Type.Valid }

func isRepeated(e *format.SchemaElement) bool { return e.RepetitionType.V == format.Repeated }

func (c *column) describeNested(subtree []format.SchemaElement) {
	s := shaper{rest: subtree}
	if root := s.field(0, 0); s.refusal != "" {
		c.refuse(s.refusal)
	} else {
		c.Type, c.shape, c.leaves, c.optional = root.Type, root, s.leaves, root.defined > 0
	}
}

// field takes the next element, at whose parent the levels are these. A repeated one is a list that is never NULL.
func (s *shaper) field(defined, repeats uint8) *shape {
	switch s.rest[0].RepetitionType.V {
	case format.Repeated:
		return listOf(s.value(defined+1, defined+1, repeats+1), defined, defined, repeats)
	case format.Optional:
		return s.value(defined, defined+1, repeats)
	}
	return s.value(defined, defined, repeats)
}

func listOf(element *shape, outer, defined, repeats uint8) *shape {
	return &shape{
		Type: plan.ListOf(element.Type), parts: []*shape{element}, from: element.from, to: element.to,
		outer: outer, defined: defined, repeats: repeats,
	}
}

// enter takes the next element, and gives what to defer.
func (s *shaper) enter() (e *format.SchemaElement, leave func()) {
	e, s.rest = &s.rest[0], s.rest[1:]
	if s.depth++; s.depth > maxSchemaDepth {
		s.refusal = fmt.Sprintf("its schema is more than %d levels deep", maxSchemaDepth)
	}
	return e, func() { s.depth-- }
}

// value takes the next element, whose own repetition the levels already count.
func (s *shaper) value(outer, defined, repeats uint8) *shape {
	e, leave := s.enter()
	defer leave()
	out := &shape{from: len(s.leaves), to: len(s.leaves) + 1, outer: outer, defined: defined, repeats: repeats}
	switch {
	case s.refusal != "":
		return out
	case !isGroup(e):
		l := leafColumn{defined: defined, repeats: repeats}
		if l.describeFlat(e); !l.readable() {
			s.refusal = fmt.Sprintf("its part %q%s", e.Name, strings.TrimPrefix(l.Reason, "it"))
		}
		out.Type, s.leaves = l.Type, append(s.leaves, l)
		return out
	case e.NumChildren.V == 0:
		s.refusal = "it holds a STRUCT with no members"
		return out
	case e.NumChildren.V == 1 && isRepeated(&s.rest[0]):
		switch logicalType(e).(type) {
		case *format.ListType:
			return listOf(s.element(wrapsElement(e, s.rest), defined+1, repeats+1), outer, defined, repeats)
		case *format.MapType:
			// A map may have no values, and is then a list of its keys.
			fields := s.rest[0].NumChildren.V
			list := listOf(s.element(fields == 1, defined+1, repeats+1), outer, defined, repeats)
			if pair := list.parts[0].parts; fields == 2 && s.refusal == "" {
				list.Type, pair[0].isKey = plan.MapOf(pair[0].Type, pair[1].Type), true
			}
			return list
		}
	}
	var members []plan.Member
	taken := names{}
	for i := 0; i < int(e.NumChildren.V) && s.refusal == ""; i++ {
		name := taken.add(s.rest[0].Name)
		part := s.field(defined, repeats)
		out.parts, members = append(out.parts, part), append(members, plan.Member{Name: name, Type: part.Type})
	}
	out.Type, out.to = plan.StructOf(members...), len(s.leaves)
	return out
}

// wrapsElement applies the format's rules for older writers, in whose lists the repeated field is itself the element.
func wrapsElement(list *format.SchemaElement, below []format.SchemaElement) bool {
	repeated := &below[0]
	return repeated.NumChildren.V == 1 && !isRepeated(&below[1]) && repeated.Name != "array" && repeated.Name != list.Name+"_tuple"
}

// element takes the repeated field of a list or map.
func (s *shaper) element(wrapped bool, defined, repeats uint8) *shape {
	if !wrapped {
		return s.value(defined, defined, repeats)
	}
	_, leave := s.enter()
	defer leave()
	return s.field(defined, repeats)
}

// names are those of a file's columns or a struct's members, in lower case.
type names map[string]bool

// add does as DuckDB: what has no name is called after its place, and a name that repeats gets a number.
func (taken names) add(name string) string {
	name = cmp.Or(name, fmt.Sprint("C", len(taken)))
	free := name
	for n := 1; taken[strings.ToLower(free)]; n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	taken[strings.ToLower(free)] = true
	return free
}
