package parquet

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/plan"
)

// This file writes lists, structs and maps: a chunk for each flat value inside, with levels that say where it stands.

// A step leads into a nested value. One that is not negative takes the member at that place.
type step int

const (
	ifPresent   step = -1 // the value may be NULL
	eachElement step = -2
)

// leaf is one of a file's chunks in each row group.
type leaf struct {
	element format.SchemaElement
	of      plan.Type
	path    []string
	steps   []step // from the column's value to it
}

func (l leaf) below(name string, steps ...step) leaf {
	return leaf{path: append(slices.Clip(l.path), name), steps: append(slices.Clip(l.steps), steps...)}
}

// tree is a column's part of the schema.
type tree struct {
	elements []format.SchemaElement
	leaves   []leaf
}

func (t *tree) group(name string, repetition format.FieldRepetitionType, children int) *format.SchemaElement {
	t.elements = append(t.elements, format.SchemaElement{Name: name, RepetitionType: thrift.New(repetition), NumChildren: thrift.New(int32(children))})
	return &t.elements[len(t.elements)-1]
}

// add describes a value, which at leads to and names.
func (t *tree) add(at leaf, of plan.Type, repetition format.FieldRepetitionType) error {
	name := at.path[len(at.path)-1]
	if repetition == format.Optional {
		at.steps = append(slices.Clip(at.steps), ifPresent)
	}
	repeated := func(as deprecated.ConvertedType, inner string, children int) leaf {
		e := t.group(name, repetition, 1)
		e.ConvertedType, e.LogicalType.Value = thrift.New(as), convertedTypes[as]
		t.group(inner, format.Repeated, children)
		return at.below(inner, eachElement)
	}
	members := of.Members()
	switch {
	case of.Kind == plan.List:
		return t.add(repeated(deprecated.List, "list", 1).below("element"), of.Element(), format.Optional)
	case of.Kind == plan.Map:
		at, members = repeated(deprecated.Map, "key_value", 2), of.Element().Members()
	case members != nil:
		t.group(name, repetition, len(members))
	default:
		e, err := elementOf(plan.Field{Name: at.path[0], Type: of})
		e.Name, e.RepetitionType.V = name, repetition
		t.elements, t.leaves = append(t.elements, e), append(t.leaves, leaf{e, of, at.path, at.steps})
		return err
	}
	for i, m := range members {
		if m.Name == "" {
			m.Name = "element" + strconv.Itoa(i+1)
		}
		if repetition = format.Optional; of.Kind == plan.Map && i == 0 {
			repetition = format.Required
		}
		if err := t.add(at.below(m.Name, step(i)), m.Type, repetition); err != nil {
			return err
		}
	}
	return nil
}

// shredder collects one page of a leaf. A page is small beside the budgets, and lies outside them.
type shredder struct {
	leaf
	firstRow                 int64
	repetitions, definitions []uint32
	values                   []byte
	flags                    int  // how many booleans values holds
	tooLarge                 bool // a HUGEINT has 39 digits
}

// shred follows steps from an element. So many steps before it have defined something, and so many repeated.
func (s *shredder) shred(element string, steps []step, repetition, definition, depth uint32) {
	switch {
	case len(steps) == 0:
		s.appendValue(packed.Value(s.of, element))
	case steps[0] >= 0:
		member, _ := packed.Next(packed.Skip(packed.Inside(element), int64(steps[0])))
		s.shred(member, steps[1:], repetition, definition, depth)
		return
	case steps[0] == ifPresent && !packed.IsNull(element):
		s.shred(element, steps[1:], repetition, definition+1, depth)
		return
	case steps[0] == eachElement && packed.Inside(element) != "":
		for inner := range packed.Elements(packed.Inside(element)) {
			s.shred(inner, steps[1:], repetition, definition+1, depth+1)
			repetition = depth + 1
		}
		return
	}
	s.repetitions, s.definitions = append(s.repetitions, repetition), append(s.definitions, definition)
}

func (s *shredder) appendValue(v plan.Value) {
	switch physical := s.element.Type.V; {
	case physical == format.Boolean:
		if s.flags%8 == 0 {
			s.values = append(s.values, 0)
		}
		s.values[len(s.values)-1] |= byte(v.Int.Lo) << (s.flags % 8)
		s.flags++
	case physical == format.Int32:
		s.values = le.AppendUint32(s.values, uint32(v.Int.Lo))
	case physical == format.Int64:
		s.values = le.AppendUint64(s.values, v.Int.Lo)
	case physical == format.Float:
		s.values = le.AppendUint32(s.values, math.Float32bits(float32(v.Float)))
	case physical == format.Double:
		s.values = le.AppendUint64(s.values, math.Float64bits(v.Float))
	case physical == format.ByteArray:
		s.values = append(le.AppendUint32(s.values, uint32(len(v.Str))), v.Str...)
	case s.of.Kind == plan.UUID:
		s.values = spell.AppendUUIDBytes(s.values, v.Int)
	default:
		s.tooLarge = s.tooLarge || !widestDecimal.Range().Has(v.Int)
		s.values = appendBigEndian(s.values, v.Int)
	}
}

// appendLevels writes levels that are at most the number of steps that count, if there are any.
func (s *shredder) appendLevels(body []byte, levels []uint32, counts func(step) bool) []byte {
	most := len(slices.DeleteFunc(slices.Clone(s.steps), func(st step) bool { return !counts(st) }))
	if most == 0 {
		return body
	}
	encoded := appendHybrid(make([]byte, 0, hybridBound(len(levels))), slices.Grow(levels, 8), bits.Len(uint(most)))
	return append(le.AppendUint32(body, uint32(len(encoded))), encoded...)
}

func (e *groupEncoder) addNested(ctx context.Context, source catalog.Source, part, field int, leaves []leaf) error {
	c, err := source.Read(ctx, part, field, e.r)
	if err != nil {
		return err
	}
	defer c.Release()
	for _, l := range leaves {
		m := chunkMetadata{
			Type: l.element.Type.V, Encodings: []format.Encoding{format.Plain, format.RLE}, Path: l.path, Codec: e.codec,
			DataPageOffset: int64(len(e.bytes)),
		}
		var element []byte
		for row := int64(0); row < c.Len; {
			s := &shredder{leaf: l, firstRow: row}
			for ; row < c.Len && len(s.definitions) < pageRows && len(s.values) < pageBytes; row++ {
				if element = append(element[:0], packed.Null...); !c.IsNull(row) {
					element = packed.AppendNested(element[:0], c.Str(row))
				}
				s.shred(string(element), l.steps, 0, 0, 0)
			}
			if err := e.addShredded(ctx, &m, s); err != nil {
				return err
			}
		}
		e.index.unbounded = true
		e.addChunk(m, m.DataPageOffset)
	}
	return nil
}

func (e *groupEncoder) addShredded(ctx context.Context, m *chunkMetadata, s *shredder) error {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case s.tooLarge:
		return tooWide(s.path[0], widestDecimal)
	case len(s.definitions) > math.MaxInt32:
		return fault.New(fault.Unsupported, "a list in column %q is too long for a Parquet page; shorten it", s.path[0])
	}
	body := s.appendLevels(nil, s.repetitions, func(st step) bool { return st == eachElement })
	body = s.appendLevels(body, s.definitions, func(st step) bool { return st < 0 })
	m.NumValues += int64(len(s.definitions))
	return e.addValues(m, format.Plain, s.firstRow, len(s.definitions), append(body, s.values...))
}
