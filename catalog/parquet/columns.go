package parquet

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/catalog/internal/hive"
	"github.com/gqe/gqe/catalog/internal/widening"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// This file makes the columns of several files those of one table.

// absent stands for the file's column where a field has none.
const absent = -1

// chooseFields gives the table the stored columns, the row number, the file's name and the keys in these names, in DuckDB's order.
func (s *source) chooseFields(names []string) (err error) {
	s.addStored()
	s.rowNumber = absent
	if s.options.RowNumber {
		if s.rowNumber = len(s.fields); !s.addField(plan.Field{Name: "file_row_number", Type: plan.Of(plan.Int64)}) {
			return fault.New(fault.Query, "%s has a column file_row_number already; leave out that option", names[0])
		}
	}
	s.fields, s.keys, err = hive.Add(s.fields, names, s.options)
	return err
}

func (s *source) addField(f plan.Field) (isNew bool) {
	isNew = !slices.ContainsFunc(s.fields, func(old plan.Field) bool { return strings.EqualFold(old.Name, f.Name) })
	s.fields = append(s.fields, f)
	return isNew
}

func (s *source) unites() bool { return s.options.Union == nil || *s.options.Union }

// addStored adds a field for each name in the files, of a type that holds all its values. One that has none is Opaque, so that it
// fails only the queries that use it.
func (s *source) addStored() {
	type witness struct {
		path string
		plan.Type
	}
	var seen [][]witness // for each field, the first file to have each of its types
	byName := map[string]int{}
	for i, f := range s.files {
		for k := range f.columns {
			c := &f.columns[k]
			key := strings.ToLower(c.Name)
			field, known := byName[key]
			if !known {
				if i == 0 || s.unites() {
					byName[key], s.fields, seen = len(s.fields), append(s.fields, c.Field), append(seen, []witness{{f.path, c.Type}})
				}
				continue
			}
			to := &s.fields[field]
			if to.Type.Kind == plan.Opaque || slices.ContainsFunc(seen[field], func(w witness) bool { return w.Type == c.Type }) {
				continue
			}
			if !c.readable() {
				to.Type, to.Reason = c.Type, c.Reason+" in "+f.path
				continue
			}
			var ok bool
			if to.Type, ok = widening.Common(to.Type, c.Type); ok {
				seen[field] = append(seen[field], witness{f.path, c.Type})
				continue
			}
			other := seen[field][max(0, slices.IndexFunc(seen[field], func(w witness) bool {
				_, meets := widening.Common(w.Type, c.Type)
				return !meets
			}))]
			to.Type = plan.Of(plan.Opaque)
			to.Reason = fmt.Sprintf("it is %s in %s but %s in %s (UNION ALL can join them as separate tables)", other.Type, other.path, c.Type, f.path)
		}
	}
}

// match finds each of the table's columns in f.
func (s *source) match(f *file) ([]int, error) {
	byName := make(map[string]int, len(f.columns))
	for k := range f.columns {
		byName[strings.ToLower(f.columns[k].Name)] = k
	}
	columns := make([]int, len(s.fields))
	for i, want := range s.fields {
		k, ok := byName[strings.ToLower(want.Name)]
		made := s.keys[i] != nil || i == s.rowNumber
		if !ok && !made && !s.unites() {
			return nil, fault.New(fault.Query, "column %q is in %s but not in %s; leave out union_by_name, and it is NULL there",
				want.Name, s.files[0].path, f.path)
		}
		if columns[i] = k; !ok || made || f.columns[k].Type.Kind == plan.Null && want.Type.Kind != plan.Null {
			columns[i] = absent
		}
	}
	return columns, nil
}

// asStored finds the file's column for a field, if its values need no change.
func (s *source) asStored(part, field int) (k int, ok bool) {
	p := s.parts[part]
	k = p.columns[field]
	return k, k != absent && widening.Keeps(s.files[p.file].columns[k].Type, s.fields[field].Type)
}

// declaredAbsent describes a field that is not stored in the part's file.
func (s *source) declaredAbsent(part, field int) catalog.Declared {
	p, rows := s.parts[part], s.rows[part]
	if key := s.keys[field]; key != nil {
		return key.Declared(p.file, rows)
	} else if field == s.rowNumber {
		return catalog.Declared{Range: wide.Between(p.inFile, p.inFile+rows-1), HasRange: true, NoNulls: true}
	}
	return catalog.Declared{AllNull: true, Bytes: 1}
}

// readAbsent makes some rows of such a field.
func (s *source) readAbsent(part, field int, from, rows int64, r memory.Reservation) (*memory.Column, error) {
	p := s.parts[part]
	if key := s.keys[field]; key != nil {
		return key.Column(r, p.file, rows)
	} else if field != s.rowNumber {
		return widening.Nulls(r, s.fields[field].Type, rows)
	}
	c, err := memory.NewColumn(r, memory.I64, rows)
	if err != nil {
		return nil, err
	}
	numbers := memory.View[int64](c.Data)[:rows]
	for i := range numbers {
		numbers[i] = p.inFile + from + int64(i)
	}
	return c, nil
}
