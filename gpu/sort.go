package gpu

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

const (
	// mergeRows is the size up to which a merge sort's fewer launches beat a radix sort.
	mergeRows = 1 << 12
	// longRows is the size from which a sort waits after each pass, so that it can be cancelled.
	longRows = 1 << 24
	// mostSampled bounds the sample for a LIMIT, since a merge sort's cost for each row grows with its size.
	mostSampled = 1 << 19
)

// Sort implements pipeline.Device.
func (d *Device) Sort(ctx context.Context, keys []pipeline.SortKey, top int64) (*memory.Column, error) {
	j := d.newJob(ctx, "sort")
	defer j.close()
	order, rows := j.sort(keys, top), keys[0].Column.Len
	if j.err != nil {
		return nil, j.err
	}
	c := &memory.Column{Storage: memory.U32, Len: rows, Data: order, Range: wide.Between(0, rows-1)}
	if top > 0 && top < rows {
		c.Len = top
		order.Shrink(4 * top)
	}
	return c.Retain(), nil
}

// sort is the row numbers in key order, as uint32s. If top is above zero, it may leave out those after so many.
func (j *job) sort(keys []pipeline.SortKey, top int64) *memory.Buffer {
	rows := keys[0].Column.Len
	if rows > math.MaxUint32 {
		j.do(func() error {
			return fault.New(fault.Resource, "cannot sort %d rows at once, only %d; filter them first", rows, uint32(math.MaxUint32))
		})
	}
	if rows > mergeRows && top > 0 && top <= rows/256 {
		if order := j.leaders(keys, rows, top); order != nil {
			return order
		}
	}
	if rows <= mergeRows || slices.ContainsFunc(keys, func(k pipeline.SortKey) bool { return k.Column.Storage >= memory.Text32 }) {
		return j.mergeSort(j.comparison(keys), nil, rows, 1)
	}
	return j.radixSort(keys, rows)
}

// sortKey is k as the device's SortKey, followed by more arguments.
func sortKey(k pipeline.SortKey, more ...uint64) []uint64 {
	least := k.Column.Range.Lo
	return append(anyColumn(k.Column, least.Lo, uint64(least.Hi), flag(k.Desc)), more...)
}

// comparison is keys as the device's Comparison.
func (j *job) comparison(keys []pipeline.SortKey) [2]uint64 {
	var words []uint64
	for _, k := range keys {
		words = append(words, sortKey(k)...)
	}
	return [2]uint64{address(j.upload(memory.AsBytes(words))), uint64(len(keys))}
}

// mergeSort orders so many rows: those listed, or with no list one in each stride.
func (j *job) mergeSort(by [2]uint64, listed *memory.Buffer, rows, stride int64) *memory.Buffer {
	order, spare := j.alloc(4*rows), j.alloc(4*rows)
	for run, from := int64(1), address(listed); run == 1 || run < rows; run, from = 2*run, address(order) {
		j.expect("merge_runs", load{bytes: 8 * rows})
		j.each(sortKernels, "merge_runs", rows, by[0], by[1], from, address(spare), uint64(rows), uint64(run), uint64(stride))
		if order, spare = spare, order; rows >= longRows/16 {
			j.wait()
		}
	}
	return order
}

// leaders sorts only the rows that do not come after the top rows of a sample, which is about as large as those are many.
// It is nil if either is too large for that to pay.
func (j *job) leaders(keys []pipeline.SortKey, rows, top int64) *memory.Buffer {
	sampled := int64(math.Sqrt(float64(rows) * float64(top)))
	if sampled > mostSampled {
		return nil
	}
	by, room := j.comparison(keys), 8*sampled
	sample, kept, block := j.mergeSort(by, nil, sampled, rows/sampled), j.alloc(4*room), j.zeros(int64(controlSize))
	j.expect("keep_leaders", load{bytes: keys[0].Column.Data.Size()})
	j.each(sortKernels, "keep_leaders", rows,
		by[0], by[1], address(sample)+4*uint64(top-1), address(kept), address(block), uint64(rows), uint64(room))
	if count := j.outcome(block).rows; count <= room && j.err == nil {
		return j.mergeSort(by, kept, count, 0)
	}
	return nil
}

// keyBits is how many low bits of a key's ordered form can differ between rows.
func keyBits(c *memory.Column) int {
	if !c.Storage.IsInteger() {
		return 64
	}
	span := c.Range.Hi.Sub(c.Range.Lo)
	if span.Hi != 0 {
		return 64 + bits.Len64(uint64(span.Hi))
	}
	return max(bits.Len64(span.Lo), 1)
}

// radixSort sorts by each byte of each key, the least significant first.
func (j *job) radixSort(keys []pipeline.SortKey, rows int64) *memory.Buffer {
	segment := 32 * max(ceilDiv(rows, int64(j.info.Multiprocessors)*32*32), 16)
	segments := ceilDiv(rows, segment)
	order, spareOrder, words, spareWords := j.alloc(4*rows), j.alloc(4*rows), j.alloc(8*rows), j.alloc(8*rows)
	counts, first := j.alloc(8*256*segments), true
	for _, k := range slices.Backward(keys) {
		for bit := 0; bit < keyBits(k.Column); bit += 8 {
			if bit%64 == 0 {
				j.expect("key_words", load{bytes: k.Column.Data.Size() + 12*rows})
				j.each(sortKernels, "key_words", rows, sortKey(k, uint64(bit), flag(first), address(order), address(words), uint64(rows))...)
				first = false
			}
			args := []uint64{
				address(words), address(order), address(spareWords), address(spareOrder), address(counts),
				uint64(rows), uint64(segment), uint64(segments), uint64(bit % 64),
			}
			j.expect("count_digits", load{bytes: 8 * rows})
			j.expect("scatter_digits", load{bytes: 24 * rows})
			j.launch(sortKernels, "count_digits", 32*segments, args...)
			j.prefixSums(counts, 256*segments)
			j.launch(sortKernels, "scatter_digits", 32*segments, args...)
			if order, spareOrder, words, spareWords = spareOrder, order, spareWords, words; rows >= longRows {
				j.wait()
			}
		}
	}
	return order
}
