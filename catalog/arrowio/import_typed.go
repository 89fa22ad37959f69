package arrowio

import (
	"cmp"
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// importAs copies an array whose field FieldOf gave the type t.
func importAs(r memory.Reservation, t plan.Type, a arrow.Array) (*memory.Column, error) {
	if e, ok := a.(array.ExtensionArray); ok {
		a = e.Storage()
	}
	if t.IsNested() {
		return importNested(r, t, a)
	}
	c, err := importArray(r, a)
	switch {
	case err != nil:
		return nil, err
	case t.Kind == plan.UUID:
		defer c.Release()
		return importUUIDs(r, a, c)
	case t.Kind != plan.Blob && !validText(c):
		c.Release()
		return nil, errors.New("a string is not valid UTF-8")
	}
	return c, nil
}

// validText matters because Go's Arrow builders take any bytes as a string, and string functions step by characters.
func validText(c *memory.Column) bool {
	if c.Dict != nil {
		c = c.Dict
	}
	return !c.Storage.IsText() || recode.IsUTF8(c)
}

// importUUIDs reads the text, or the 16 bytes, that a borrowed column has from an array.
func importUUIDs(r memory.Reservation, a arrow.Array, c *memory.Column) (*memory.Column, error) {
	out, err := mapped(r, a, memory.I128, func(i int) (wide.Int, bool) {
		switch {
		case c.IsNull(int64(i)):
			return wide.Int{}, true
		case a.DataType().ID() == arrow.FIXED_SIZE_BINARY:
			return spell.UUIDOf([]byte(c.Str(int64(i)))), true
		}
		return spell.ParseUUID(c.Str(int64(i)))
	})
	if errors.Is(err, errOutOfRange) {
		return nil, errors.New("a string is not a UUID")
	} else if err == nil {
		out.Valid = c.Valid.Retain()
	}
	return out, err
}

func importNested(r memory.Reservation, t plan.Type, a arrow.Array) (*memory.Column, error) {
	if list, ok := a.(array.ListLike); ok {
		for row := range a.Len() {
			if from, to := list.ValueOffsets(row); a.IsValid(row) && (from < 0 || to < from || to > int64(list.ListValues().Len())) {
				return nil, errors.New("a list lies outside its elements")
			}
		}
	}
	var parts []*memory.Column
	var failure error
	defer func() { memory.ReleaseAll(parts) }()
	values := orNull(a, packedValues(t, a, func(t plan.Type, a arrow.Array) Values {
		c, err := importAs(r, t, a)
		if parts = append(parts, c); err == nil {
			err = checkPart(t, c)
		}
		failure = cmp.Or(failure, err)
		return func(row int) plan.Value { return ValueAt(c, t, int64(row)) }
	}))
	if failure != nil {
		return nil, failure
	}
	if m, ok := a.(*array.Map); ok && m.ListValues().NullN() > 0 {
		return nil, errors.New("an entry of a map is NULL")
	}
	c, err := recode.TextOf(r, int64(a.Len()), func(row int64) string { return values(int(row)).Str })
	if err != nil || a.NullN() == 0 {
		return c, err
	}
	return withValidity(r, c, a.IsValid)
}

// ValueAt is one row of a host column of type t. Its bytes are the column's.
func ValueAt(c *memory.Column, t plan.Type, row int64) plan.Value {
	switch {
	case c.IsNull(row):
		return plan.Value{Null: true}
	case t.HeldAsBytes():
		return plan.Value{Str: c.Str(row)}
	case t.IsFloat():
		return plan.Value{Float: c.Float(row)}
	}
	return plan.Value{Int: c.Int(row)}
}

// checkPart holds the integers inside a nested value to their type, as a table does those of a column.
func checkPart(t plan.Type, c *memory.Column) error {
	if t.HeldAsInteger() && recode.TidyNulls(c) < c.Len && !recode.Bounds(c).Within(t.Range()) {
		return errOutOfRange
	}
	return nil
}
