package cpu

import (
	"context"
	"math/bits"
	"slices"

	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// insertionRows is the size up to which an insertion sort beats a radix pass.
const insertionRows = 48

// entry is a row, and the word of its keys that is being compared.
type entry struct {
	word uint64
	row  int64
}

// bucket is entries that agree on all words before one, and are in row order.
type bucket struct {
	from, to int64
	place
	loaded bool // the entries hold that word
}

// sorter is a stable radix sort that starts at the most significant bits. It reads a row's later words only if the
// earlier ones tie, and drops the buckets that lie beyond the rows wanted.
type sorter struct {
	*Device
	ctx            context.Context
	words          []keyWord
	entries, spare []entry
	wanted         int64
}

// Sort implements pipeline.Device.
func (d *Device) Sort(ctx context.Context, keys []pipeline.SortKey, top int64) (*memory.Column, error) {
	rows, r := keys[0].Column.Len, d.Pool().Reserve("sort")
	if top <= 0 || top > rows {
		top = rows
	}
	var entries, spare array[entry]
	defer entries.release()
	defer spare.release()
	for _, a := range []*array[entry]{&entries, &spare} {
		if err := a.resize(r, int(rows)); err != nil {
			return nil, err
		}
	}
	s := &sorter{Device: d, ctx: ctx, words: keyWords(keys), entries: entries.items, spare: spare.items, wanted: top}
	if err := s.sort(); err != nil {
		return nil, err
	}
	spare.release()
	numbers := wide.Between(0, rows-1)
	out, err := memory.NewColumn(r, memory.Narrowest(numbers), top)
	if err != nil {
		return nil, err
	}
	out.Range = numbers
	err = d.eachChunk(ctx, top, func(_ int, from, to int64) {
		order := viewAs[int64](s.entries[from:to])[:to-from] // each row number moves down, over entries already read
		for i, e := range s.entries[from:to] {
			order[i] = e.row
		}
		integersIn(out).store(from, order)
	})
	if err != nil {
		out.Release()
		return nil, err
	}
	return out, nil
}

// sort splits the large buckets with all threads, and then gives each small one to one thread.
func (s *sorter) sort() error {
	rows := int64(len(s.entries))
	err := s.eachChunk(s.ctx, rows, func(_ int, from, to int64) {
		for row := from; row < to; row++ {
			s.entries[row].row = row
		}
	})
	// One thread takes any bucket that is well under its share.
	most := max(2*s.chunkRows(0), min(rows/int64(4*s.threads), 16*s.chunkRows(rows)))
	var large, small []bucket
	for large = s.push(nil, bucket{to: rows}); len(large) > 0 && err == nil; {
		b := large[len(large)-1]
		if large = large[:len(large)-1]; b.to-b.from <= most {
			small = append(small, b)
		} else {
			large, err = s.splitLarge(large, b)
		}
	}
	if err != nil {
		return err
	}
	return parallel.For(s.ctx, s.threads, len(small), func(_, i int) error {
		for stack := []bucket{small[i]}; len(stack) > 0; {
			if err := s.ctx.Err(); err != nil {
				return err
			}
			stack = s.split(stack[:len(stack)-1], stack[len(stack)-1])
		}
		return nil
	})
}

// push adds a bucket to the work, unless it is in order already or not wanted.
func (s *sorter) push(stack []bucket, b bucket) []bucket {
	if b.to-b.from > 1 && b.from < s.wanted && b.word < len(s.words) {
		return append(stack, b)
	}
	return stack
}

// pushTied goes on to the next word of entries whose words are equal.
func (s *sorter) pushTied(stack []bucket, b bucket) []bucket {
	b.place, b.loaded = s.words[b.word].next(b.place, s.entries[b.from].word), false
	return s.push(stack, b)
}

// histogram counts entries by a digit of their words, and then says where each digit's go.
type histogram [256]int64

// digitShift places the digit at the top of the bits that differ.
func digitShift(differing uint64) uint { return uint(max(bits.Len64(differing)-8, 0)) }

func differing(entries []entry, from uint64) (bits uint64) {
	for _, e := range entries {
		bits |= e.word ^ from
	}
	return bits
}

func (h *histogram) count(entries []entry, shift uint) {
	for _, e := range entries {
		h[uint8(e.word>>(shift&63))]++
	}
}

func (h *histogram) scatter(to, entries []entry, shift uint) {
	for _, e := range entries {
		at := &h[uint8(e.word>>(shift&63))]
		to[*at] = e
		*at++
	}
}

// pushDigits turns the counts of b's consecutive pieces into their places, and adds a bucket for each digit.
func (s *sorter) pushDigits(stack []bucket, b bucket, counts []histogram) []bucket {
	at := b.from
	for digit := range len(histogram{}) {
		from := at
		for i := range counts {
			counts[i][digit], at = at, at+counts[i][digit]
		}
		if at-from > 1 {
			stack = s.push(stack, bucket{from, at, b.place, true})
		}
	}
	return stack
}

func (s *sorter) split(stack []bucket, b bucket) []bucket {
	entries := s.entries[b.from:b.to]
	if !b.loaded {
		s.words[b.word].load(entries, b.offset)
	}
	if len(entries) <= insertionRows {
		return s.finish(stack, b)
	}
	varying := differing(entries, entries[0].word)
	if varying == 0 {
		return s.pushTied(stack, b)
	}
	var counts [1]histogram
	counts[0].count(entries, digitShift(varying))
	// Digits that are all rare leave the entries so nearly in order that one insertion sort takes them all.
	nearly := len(entries) <= len(counts[0])*insertionRows/4 && slices.Max(counts[0][:]) <= insertionRows
	if nearly {
		at := b.from
		for digit, count := range &counts[0] {
			counts[0][digit], at = at, at+count
		}
	} else {
		stack = s.pushDigits(stack, b, counts[:])
	}
	counts[0].scatter(s.spare, entries, digitShift(varying))
	if copy(entries, s.spare[b.from:]); nearly {
		return s.finish(stack, b)
	}
	return stack
}

// finish orders a bucket by its word, when no entry has far to go.
func (s *sorter) finish(stack []bucket, b bucket) []bucket {
	entries := s.entries[b.from:b.to]
	insertionSort(entries)
	for from, to := 0, 0; from < len(entries); from = to {
		for to++; to < len(entries) && entries[to].word == entries[from].word; {
			to++
		}
		if to-from > 1 {
			stack = s.pushTied(stack, bucket{from: b.from + int64(from), to: b.from + int64(to), place: b.place})
		}
	}
	return stack
}

func insertionSort(entries []entry) {
	for i, e := range entries {
		for ; i > 0 && e.word < entries[i-1].word; i-- {
			entries[i] = entries[i-1]
		}
		entries[i] = e
	}
}

// splitLarge is split, chunk by chunk.
func (s *sorter) splitLarge(stack []bucket, b bucket) (_ []bucket, err error) {
	entries := s.entries[b.from:b.to]
	pass := func(do func(chunk int, from, to int64)) {
		if err == nil {
			err = s.eachChunk(s.ctx, b.to-b.from, do)
		}
	}
	if !b.loaded {
		pass(func(_ int, from, to int64) { s.words[b.word].load(entries[from:to], b.offset) })
	}
	byChunk := make([]uint64, s.chunks(b.to-b.from))
	pass(func(chunk int, from, to int64) { byChunk[chunk] = differing(entries[from:to], entries[0].word) })
	var varying uint64
	for _, bits := range byChunk {
		varying |= bits
	}
	if varying == 0 {
		return s.pushTied(stack, b), err
	}
	shift, counts := digitShift(varying), make([]histogram, len(byChunk))
	pass(func(chunk int, from, to int64) { counts[chunk].count(entries[from:to], shift) })
	stack = s.pushDigits(stack, b, counts)
	pass(func(chunk int, from, to int64) { counts[chunk].scatter(s.spare, entries[from:to], shift) })
	pass(func(_ int, from, to int64) { copy(entries[from:to], s.spare[b.from+from:]) })
	return stack, err
}
