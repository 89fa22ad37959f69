package catalog

import (
	"context"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/plan"
)

// Surveyor describes a column of a table whose rows are divided among ranks. If it has not handled the table, the table
// loads the column itself.
type Surveyor func(ctx context.Context, t *Table, field int) (_ plan.Stats, handled bool, _ error)

// Survey is what one share knows of a column.
type Survey struct {
	plan.Stats
	Rows, Present int64  // all, and those that are not NULL
	Sketch        []byte // of the distinct values
}

// Survey is Stats for a table that keeps its columns, in a form that MergeSurveys can join.
func (t *Table) Survey(ctx context.Context, field int) (Survey, error) {
	stats, err := t.Stats(ctx, field)
	s := Survey{Stats: stats, Rows: t.rows}
	if f := t.facts[field].Load(); f != nil {
		s.Present, s.Sketch = f.present, f.sketch.Bytes()
	}
	return s, err
}

// MergeSurveys describes a whole column from its shares, in order. Order and uniqueness across shares are promised only
// where the shares' ranges prove them.
func MergeSurveys(typ plan.Type, shares []Survey) plan.Stats {
	all := plan.Stats{NoNulls: true}
	var sketch recode.Sketch
	var present, sum, most int64
	first := true
	for _, s := range shares {
		if s.Rows == 0 {
			continue
		}
		all.NoNulls = all.NoNulls && s.NoNulls
		if s.Present == 0 {
			continue
		}
		if first {
			all.Range, all.Sorted, all.Unique, first = s.Range, s.Sorted, s.Unique, false
		} else {
			follows := typ.HeldAsInteger() && !s.Range.Lo.Less(all.Range.Hi)
			touches := follows && s.Range.Lo == all.Range.Hi
			all.Sorted = all.Sorted && s.Sorted && follows
			all.Unique = all.Unique && s.Unique && follows && !touches
			if all.Range = all.Range.Union(s.Range); touches {
				sum--
			}
		}
		present, sum, most = present+s.Present, sum+s.Distinct, max(most, s.Distinct)
		sketch.MergeBytes(s.Sketch)
	}
	all.Sorted, all.Unique = all.Sorted && all.NoNulls, all.Unique && all.NoNulls
	if all.Distinct = sum; !all.Sorted && !all.Unique {
		all.Distinct = max(most, min(sketch.Estimate(), sum))
	}
	if typ.HeldAsInteger() {
		all.Distinct = min(all.Distinct, all.Range.Size())
	}
	all.Distinct = max(1, min(all.Distinct, present))
	return all
}
