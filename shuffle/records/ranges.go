package records

import (
	"bytes"
	"context"
	"encoding/gob"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/table"
)

// Order is one term of an order of rows. Strings compare by their bytes, and NaN is the greatest float.
type Order struct {
	Column           int
	Desc, NullsFirst bool
}

// ordering is an order with the layouts of all columns, and of its keys.
type ordering struct {
	terms         []Order
	columns, keys []layout
}

func newOrdering(schema *arrow.Schema, terms []Order) (o ordering, err error) {
	var keys []int
	for _, term := range terms {
		keys = append(keys, term.Column)
	}
	if o.columns, err = layouts(schema, keys); err != nil {
		return o, err
	}
	for _, k := range keys {
		l := o.columns[k]
		if o.keys = append(o.keys, l); !l.ordered {
			return o, fault.New(fault.Unsupported, "column %q is %s, which has no order here; cast it", l.out.Name, l.in)
		}
	}
	o.terms = terms
	return o, nil
}

// cell is one value of a row's key.
type cell struct {
	Value []byte
	Valid bool
}

func cellsAt(keys []values, row int) []cell {
	cells := make([]cell, len(keys))
	for i, key := range keys {
		cells[i].Value, cells[i].Valid = key(row)
	}
	return cells
}

func (o ordering) compare(a, b []cell) int {
	for i, term := range o.terms {
		if a[i].Valid != b[i].Valid {
			if a[i].Valid == term.NullsFirst {
				return 1
			}
			return -1
		}
		if !a[i].Valid {
			continue
		}
		if order := o.keys[i].compare(a[i].Value, b[i].Value); order != 0 && term.Desc {
			return -order
		} else if order != 0 {
			return order
		}
	}
	return 0
}

// ByRange starts a shuffle, which the caller must Close, that cuts an order at splitters: at most 255 rows, in that order
// and alike on every rank, with a column for each term. Partition i has the rows from splitter i-1 up to, but without,
// splitter i. It does not sort them.
func (r *Rank) ByRange(schema *arrow.Schema, order []Order, splitters arrow.RecordBatch) (*Shuffle, error) {
	o, err := newOrdering(schema, order)
	if err != nil {
		return nil, err
	}
	keys, err := readRecord(o.keys, splitters)
	if err != nil {
		return nil, fault.New(fault.Query, "the splitters need one column for each term of the order, of that column's type")
	}
	count := int(splitters.NumRows())
	for row := 1; row < count; row++ {
		if o.compare(cellsAt(keys, row-1), cellsAt(keys, row)) > 0 {
			return nil, fault.New(fault.Query, "splitter %d comes before splitter %d; give them in order", row, row-1)
		}
	}
	var ranges table.Ranges
	for _, term := range order {
		ranges.Order = append(ranges.Order, table.Order(term))
	}
	if ranges.Splitters, err = uploadBatch(r.rank.Device, o.keys, keys, 0, count); err != nil {
		return nil, err
	}
	s, err := r.start(schema, o.columns, count+1, r.rank.ByRange(ranges))
	if err != nil {
		ranges.Splitters.Release()
		return nil, err
	}
	s.splitters = ranges.Splitters
	return s, nil
}

// sample is some of one rank's keys, each of which stands for Weight rows.
type sample struct {
	Keys   [][]cell
	Weight float64
	Error  string // so that a rank that cannot sample does not leave the others waiting
}

// Splitters samples the keys of records, gathers every rank's sample, and gives all ranks the same splitters for ByRange.
// They cut the rows into so many partitions of about one size, but are none if no rank has a row. Every rank must call it.
func (r *Rank) Splitters(ctx context.Context, schema *arrow.Schema, order []Order, partitions int, records ...arrow.RecordBatch) (arrow.RecordBatch, error) {
	o, err := newOrdering(schema, order)
	if err != nil {
		return nil, err
	}
	if partitions < 1 || partitions > pipeline.MaxPartitions {
		return nil, fault.New(fault.Query, "there must be 1 to %d partitions, not %d", pipeline.MaxPartitions, partitions)
	}
	mine, failure := o.sample(records, 128*int64(partitions))
	if failure != nil {
		mine = sample{Error: failure.Error()}
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(mine); err != nil {
		return nil, err
	}
	gathered, err := shuffle.AllGather(ctx, r.communicator, r.channel(), encoded.Bytes())
	if failure != nil {
		return nil, failure
	} else if err != nil {
		return nil, err
	}
	samples := make([]sample, len(gathered))
	for rank, value := range gathered {
		if err := gob.NewDecoder(bytes.NewReader(value)).Decode(&samples[rank]); err != nil {
			return nil, fault.New(fault.Corrupt, "rank %d sent no sample (%w); make the same calls in the same order on every rank", rank, err)
		}
		if why := samples[rank].Error; why != "" {
			return nil, fault.New(fault.Transient, "%w: rank %d: %s", shuffle.ErrPeer, rank, why)
		}
	}
	cuts := o.cut(samples, partitions)
	arrays := make([]arrow.Array, len(o.keys))
	for i, l := range o.keys {
		arrays[i] = l.array(func(row int) ([]byte, bool) { return cuts[row][i].Value, cuts[row][i].Valid }, len(cuts))
	}
	return array.NewRecordBatch(schemaOf(o.keys, nil), arrays, int64(len(cuts))), nil
}

// sample takes a row from each of at most so many equal stretches. Where in its stretch varies, lest the rows have a period.
func (o ordering) sample(records []arrow.RecordBatch, most int64) (s sample, err error) {
	defer fault.Recover(&err)
	var total int64
	keys := make([][]values, len(records))
	for i, record := range records {
		columns, err := readRecord(o.columns, record)
		if err != nil {
			return s, err
		}
		for _, term := range o.terms {
			keys[i] = append(keys[i], columns[term.Column])
		}
		total += record.NumRows()
	}
	count, passed := min(most, total), int64(0)
	for i := range count {
		row := i*total/count + pipeline.BucketOf(pipeline.HashInt(1, i), total/count)
		for row-passed >= records[0].NumRows() {
			passed, records, keys = passed+records[0].NumRows(), records[1:], keys[1:]
		}
		s.Keys, s.Weight = append(s.Keys, cellsAt(keys[0], int(row-passed))), float64(total)/float64(count)
	}
	return s, nil
}

// cut is the keys that divide the samples' weight evenly.
func (o ordering) cut(samples []sample, partitions int) (cuts [][]cell) {
	type weighted struct {
		key    []cell
		weight float64
	}
	var all []weighted
	var total, passed float64
	for _, s := range samples {
		for _, key := range s.Keys {
			all, total = append(all, weighted{key, s.Weight}), total+s.Weight
		}
	}
	slices.SortStableFunc(all, func(a, b weighted) int { return o.compare(a.key, b.key) })
	for _, w := range all {
		for passed += w.weight; len(cuts) < partitions-1 && passed > total*float64(len(cuts)+1)/float64(partitions); {
			cuts = append(cuts, w.key)
		}
	}
	return cuts
}
