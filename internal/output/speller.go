package output

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/gqe/gqe/catalog/arrowio"
	"github.com/gqe/gqe/functions/spell"
	"github.com/gqe/gqe/plan"
)

// Speller writes the values of one column of a result as a cast to VARCHAR does.
type Speller struct {
	column arrow.Array
	typ    plan.Type
	value  arrowio.Values
	leaf   spell.Leaf
}

// Spellers has one Speller for each column of a record that the engine made. They borrow the record.
func Spellers(record arrow.RecordBatch) []Speller {
	spellers := make([]Speller, record.NumCols())
	for i, column := range record.Columns() {
		typ := arrowio.FieldOf(record.Schema().Field(i)).Type
		spellers[i] = Speller{column, typ, arrowio.ValuesOf(typ, column), spell.InZone(arrowio.ZoneOf(column.DataType()))}
	}
	return spellers
}

// IsNull reports whether a row is NULL.
func (s *Speller) IsNull(row int) bool { return s.typ.Kind == plan.Null || s.column.IsNull(row) }

// Append appends a row that is not NULL.
func (s *Speller) Append(dst []byte, row int) []byte {
	return spell.AppendWith(dst, s.typ, s.value(row), s.leaf)
}

func isNumber(t arrow.DataType) bool {
	return arrow.IsInteger(t.ID()) || arrow.IsFloating(t.ID()) || arrow.IsDecimal(t.ID())
}
