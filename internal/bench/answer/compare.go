package answer

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
)

// Compare says where got first differs from t, whose ties must have been settled. It reorders got's ties.
func (t *Table) Compare(got *Table, sortedBy []string) error {
	if err := got.conform(t.kinds, sortedBy); err != nil {
		return err
	}
	return t.compareRows(got)
}

func (t *Table) compareRows(got *Table) error {
	for i, row := range t.rows[:min(len(t.rows), len(got.rows))] {
		for column, want := range row {
			if err := got.check(i, column, want); err != nil {
				return errors.Join(got.checkRows(len(t.rows)), err)
			}
		}
	}
	return got.checkRows(len(t.rows))
}

// conform checks the kinds of t's columns, and settles its ties.
func (t *Table) conform(kinds []kind, sortedBy []string) error {
	if err := t.conformKinds(kinds); err != nil {
		return err
	}
	return t.SettleTies(sortedBy)
}

func (t *Table) conformKinds(kinds []kind) error {
	if len(t.kinds) != len(kinds) {
		return fmt.Errorf("got %d columns, want %d", len(t.kinds), len(kinds))
	}
	for column, want := range kinds {
		switch got := t.kinds[column]; {
		case got == want, got == hugeKind && want == integerKind, got == integerKind && want == hugeKind:
		case got == hugeKind && want == floatKind:
			t.kinds[column] = floatKind
			for _, row := range t.rows {
				if v, err := strconv.ParseFloat(row[column].text, 64); err == nil { // else it is NULL
					row[column] = cell{float: v, isFloat: true}
				}
			}
		default:
			return fmt.Errorf("column %s: got type %s, want %s", t.names[column], got, want)
		}
	}
	return nil
}

func (t *Table) checkRows(want int) error {
	if len(t.rows) != want {
		return fmt.Errorf("got %d rows, want %d", len(t.rows), want)
	}
	return nil
}

func (t *Table) check(row, column int, want cell) error {
	if got := t.rows[row][column]; !got.matches(want) {
		return fmt.Errorf("row %d, column %s: got %v, want %v", row+1, t.names[column], got, want)
	}
	return nil
}

// Digest is a small stand-in for a right answer. It catches every difference that the answer would, but cannot say where.
type Digest struct {
	Rows   int       `json:"rows"`
	Kinds  []kind    `json:"types"`
	Exact  string    `json:"exact"`            // a hash of the rows, without the values of floats
	Floats []float64 `json:"floats,omitempty"` // row by row
}

// Digest sums up t, whose ties must have been settled.
func (t *Table) Digest() Digest {
	d := Digest{Rows: len(t.rows), Kinds: t.kinds}
	hash := sha256.New()
	var line []byte
	for _, row := range t.rows {
		line = line[:0]
		for _, c := range row {
			if c.isFloat {
				d.Floats = append(d.Floats, c.float)
			} else {
				line = append(line, c.String()...)
			}
			line = append(line, ',')
		}
		hash.Write(line)
	}
	d.Exact = hex.EncodeToString(hash.Sum(nil)[:12])
	return d
}

// Compare says how got differs from the answer that d sums up. It reorders got's ties.
func (d Digest) Compare(got *Table, sortedBy []string) error {
	if err := got.conform(d.Kinds, sortedBy); err != nil {
		return err
	}
	if err := got.checkRows(d.Rows); err != nil {
		return err
	}
	if other := got.Digest(); other.Exact != d.Exact || len(other.Floats) != len(d.Floats) {
		return errors.New("the values or their order differ from the recorded answer; --answers DIR shows where")
	}
	floats := d.Floats
	for i, row := range got.rows {
		for column, c := range row {
			if !c.isFloat {
				continue
			}
			if err := got.check(i, column, cell{float: floats[0], isFloat: true}); err != nil {
				return err
			}
			floats = floats[1:]
		}
	}
	return nil
}
