package arrowio

import (
	"errors"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/memory"
)

// importDictionary keeps the codes of a small dictionary of strings, and looks up any other's values.
func importDictionary(r memory.Reservation, a *array.Dictionary) (*memory.Column, error) {
	values := a.Dictionary()
	if a.NullN() == a.Len() {
		nulls := array.MakeArrayOfNull(arrowmem.DefaultAllocator, values.DataType(), a.Len())
		defer nulls.Release()
		return importArray(r, nulls)
	}
	index := func(i int) (int64, bool) {
		at := a.GetValueIndex(i)
		return int64(at), 0 <= at && at < values.Len()
	}
	c, err := mapped(r, a, memory.I64, index)
	if errors.Is(err, errOutOfRange) {
		return nil, errors.New("an index lies outside its dictionary")
	} else if err != nil {
		return nil, err
	}
	codes := memory.View[int64](c.Data)
	if a.NullN() > 0 || values.NullN() > 0 {
		hasBits := values.DataType().ID() != arrow.NULL
		isValid := func(i int) bool { return a.IsValid(i) && hasBits && values.IsValid(int(codes[i])) }
		if c, err = withValidity(r, c, isValid); err != nil {
			return nil, err
		}
		recode.TidyNulls(c)
	}
	defer c.Release() // with the Dict that it may get below
	// Every part has the whole dictionary, so copying a large one for each would take quadratic time.
	if text, ok := values.(interface{ Value(int) string }); ok && values.Len() > a.Len() {
		out, err := recode.TextOf(r, c.Len, func(i int64) string {
			if c.IsNull(i) {
				return ""
			}
			return text.Value(int(codes[i]))
		})
		if err == nil {
			out.Valid = c.Valid.Retain()
		}
		return out, err
	}
	if c.Dict, err = importValues(r, values); err != nil {
		return nil, err
	}
	if c.Dict.Storage.IsText() {
		return c.Retain(), nil
	}
	out, err := memory.NewColumn(r, c.Dict.Storage, c.Len)
	if err != nil {
		return nil, err
	}
	to, from, width := out.Data.Bytes(), c.Dict.Data.Bytes(), out.Storage.Width()
	for i, code := range codes {
		copy(to[int64(i)*width:], from[code*width:][:width])
	}
	out.Valid = c.Valid.Retain()
	return out, nil
}
