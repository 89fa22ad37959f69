package arrowio

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/functions/packed"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// column is what an array is made from: a memory.Column, or parts.
type column interface {
	IsNull(row int64) bool
	Int(row int64) wide.Int
	Float(row int64) float64
	Str(row int64) string
}

// parts is a column of packed elements.
type parts struct {
	of       plan.Type
	elements []string
}

func (p *parts) IsNull(row int64) bool   { return packed.IsNull(p.elements[row]) }
func (p *parts) Int(row int64) wide.Int  { return packed.Value(p.of, p.elements[row]).Int }
func (p *parts) Float(row int64) float64 { return packed.Float(p.elements[row]) }
func (p *parts) Str(row int64) string    { return packed.Value(p.of, p.elements[row]).Str }

// uuidText gives a column of UUIDs as text.
type uuidText struct{ column }

func (u uuidText) Str(row int64) string {
	return string(spell.Append(nil, plan.Of(plan.UUID), plan.Value{Int: u.Int(row)}))
}

// exportParts makes the offsets, if the type has any, and the arrays inside a list, struct or map.
func exportParts(field arrow.Field, t plan.Type, c column, rows int64) (buffers [][]byte, inside []arrow.ArrayData, err error) {
	var children []*parts
	value := func(row int64) string {
		if c.IsNull(row) {
			return ""
		}
		return c.Str(row)
	}
	if t.Kind == plan.Struct {
		for _, m := range t.Members() {
			children = append(children, &parts{m.Type, make([]string, rows)})
		}
		for row := range rows {
			rest := value(row)
			for _, child := range children {
				child.elements[row], rest = packed.Next(rest)
			}
		}
	} else {
		all, offsets := &parts{of: t.Element()}, make([]int32, rows+1)
		for row := range rows {
			for element := range packed.Elements(value(row)) {
				all.elements = append(all.elements, element)
			}
			offsets[row+1] = int32(len(all.elements))
		}
		children, buffers = []*parts{all}, [][]byte{memory.AsBytes(offsets)}
	}
	for i, child := range children {
		as := arrow.Field{Name: field.Name, Type: field.Type.(arrow.NestedType).Fields()[i].Type}
		data, err := exportColumn(as, child.of, child, int64(len(child.elements)))
		if err != nil {
			return nil, nil, err
		}
		inside = append(inside, data)
	}
	return buffers, inside, nil
}

// unowned is a view of data that holds no reference to its buffers, and so needs no release.
func unowned(data arrow.ArrayData) arrow.ArrayData {
	buffers := make([]*arrowmem.Buffer, len(data.Buffers()))
	for i, b := range data.Buffers() {
		if b != nil {
			buffers[i] = arrowmem.NewBufferBytes(b.Bytes())
		}
	}
	var children []arrow.ArrayData
	for _, child := range data.Children() {
		children = append(children, unowned(child))
	}
	view := array.NewData(data.DataType(), data.Len(), buffers, children, data.NullN(), data.Offset())
	if data.DataType().ID() == arrow.DICTIONARY {
		view.SetDictionary(unowned(data.Dictionary()))
	}
	return view
}
