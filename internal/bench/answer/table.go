package answer

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Table is a query's result.
type Table struct {
	names []string
	kinds []kind
	rows  [][]cell
}

// kind is as much of a column's type as must match.
type kind string

const (
	integerKind kind = "integer"
	floatKind   kind = "float"
	// hugeKind is HUGEINT, or the DECIMAL(38,0) that gqe writes for it. DuckDB writes HUGEINT to Parquet as a float.
	hugeKind kind = "huge integer"
)

// cell is one value: a float, or any other as it is printed.
type cell struct {
	text    string
	float   float64
	isFloat bool
	isNull  bool
}

func (c cell) String() string {
	switch {
	case c.isNull:
		return "NULL"
	case c.isFloat:
		return strconv.FormatFloat(c.float, 'g', -1, 64)
	}
	return strconv.Quote(c.text)
}

// tolerance is how far floats may differ, since a sum depends on the order of its terms.
const tolerance = 1e-9

func (c cell) matches(d cell) bool {
	if !c.isFloat || !d.isFloat {
		return c == d
	}
	return cmp.Compare(c.float, d.float) == 0 || math.Abs(c.float-d.float)/max(math.Abs(c.float), math.Abs(d.float)) <= tolerance
}

// Rows counts the rows.
func (t *Table) Rows() int { return len(t.rows) }

// SettleTies puts each run of rows that tie on the named columns into a standard order. With no names, all rows tie.
func (t *Table) SettleTies(sortedBy []string) error {
	var keys []int
	for _, name := range sortedBy {
		key := slices.IndexFunc(t.names, func(n string) bool { return strings.EqualFold(n, name) })
		if key < 0 {
			return fmt.Errorf("there is no column %q to be sorted by, only %s", name, strings.Join(t.names, ", "))
		}
		keys = append(keys, key)
	}
	for rest := t.rows; len(rest) > 0; {
		n := 1
		for n < len(rest) && !slices.ContainsFunc(keys, func(key int) bool { return !rest[0][key].matches(rest[n][key]) }) {
			n++
		}
		slices.SortFunc(rest[:n], compareRows)
		rest = rest[n:]
	}
	return nil
}

// compareRows looks at floats last, since their final digits differ between engines.
func compareRows(a, b []cell) int {
	for i := range a {
		if a[i].isNull != b[i].isNull {
			if a[i].isNull {
				return -1
			}
			return 1
		}
		if order := strings.Compare(a[i].text, b[i].text); order != 0 {
			return order
		}
	}
	// Rounded first, so that a later column decides between rows that all but tie on an earlier one.
	rounded := slices.CompareFunc(a, b, func(c, d cell) int { return cmp.Compare(float32(c.float), float32(d.float)) })
	return cmp.Or(rounded, slices.CompareFunc(a, b, func(c, d cell) int { return cmp.Compare(c.float, d.float) }))
}

// MapIntegers passes the values of the chosen columns through f. It fails at one that is no integer, or that f refuses.
func (t *Table) MapIntegers(chosen func(name string) bool, f func(int64) (int64, bool)) error {
	for column, name := range t.names {
		if !chosen(name) {
			continue
		}
		for i, row := range t.rows {
			v, err := strconv.ParseInt(row[column].text, 10, 64)
			mapped, ok := f(v)
			if err != nil || !ok {
				return fmt.Errorf("row %d has %s %v", i+1, name, row[column])
			}
			row[column].text = strconv.FormatInt(mapped, 10)
		}
	}
	return nil
}
