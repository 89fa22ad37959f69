package cpu

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// stringBytes is how much of a string one word holds. Its last byte is the length that remains, up to one more.
const stringBytes = 7

// keyWord is 64 bits of the sort keys, in a form that orders as unsigned numbers do. A string's word is read again, further
// in, for as long as the strings tie and go on.
type keyWord struct {
	load     func(entries []entry, offset int)
	spare    uint // the top bits, which are always zero
	isString bool
	flip     uint64 // all ones for a descending key
}

// place is a word, and the offset into it if it is a string's.
type place struct{ word, offset int }

// next is the place after p for entries that all have the word tied.
func (w *keyWord) next(p place, tied uint64) place {
	if w.isString && uint8(tied^w.flip) > stringBytes {
		return place{p.word, p.offset + stringBytes}
	}
	return place{word: p.word + 1}
}

func flipOf(k pipeline.SortKey) uint64 { return -uint64(one(k.Desc)) }

// keyWords packs neighbouring narrow integer keys into one word.
func keyWords(keys []pipeline.SortKey) (words []keyWord) {
	for len(keys) > 0 {
		packed, total := 0, 0
		for ; packed < len(keys) && total+packedBits(keys[packed].Column) <= 64; packed++ {
			total += packedBits(keys[packed].Column)
		}
		switch k := keys[0]; {
		case packed > 0:
			words = append(words, intWord(keys[:packed]))
		case k.Column.Storage == memory.I128:
			words = append(words, wideWord(k, true), wideWord(k, false))
		case k.Column.Storage == memory.F32:
			words = append(words, floatWord[float32](k))
		case k.Column.Storage == memory.F64:
			words = append(words, floatWord[float64](k))
		default:
			words = append(words, stringWord(k))
		}
		if packed > 0 {
			words[len(words)-1].spare = uint(64 - total)
		}
		keys = keys[max(packed, 1):]
	}
	if len(words) > 1 && words[0].spare >= 8 {
		words[0] = filledUp(words[0], words[1])
	}
	return words
}

// filledUp gives a word's spare bits the top of the next. The first word is read in row order and later ones at random, so the
// more rows that it tells apart the better.
func filledUp(w, next keyWord) keyWord {
	return keyWord{load: func(entries []entry, _ int) {
		var own [gatherRows]uint64
		for some := range slices.Chunk(entries, gatherRows) {
			w.load(some, 0)
			for i, e := range some {
				own[i] = e.word
			}
			next.load(some, 0)
			for i, e := range some {
				some[i].word = own[i]<<w.spare | e.word<<next.spare>>(64-w.spare)
			}
		}
	}}
}

// packedBits is the width of an integer column's range. It is above 64 for a column that does not pack.
func packedBits(c *memory.Column) int {
	span := c.Range.Hi.Sub(c.Range.Lo)
	if !c.Storage.IsInteger() || span.Hi != 0 {
		return math.MaxInt8
	}
	return bits.Len64(span.Lo)
}

// gatherRows is how many rows a word reads with one call.
const gatherRows = 128

// gathered is room for that.
type gathered struct {
	rows, ints [gatherRows]int64
	strings    [gatherRows]string
}

// inGroups calls do with a few entries at a time, and their rows.
func inGroups(entries []entry, do func(entries []entry, g *gathered)) {
	g := gatherRooms.Get().(*gathered)
	defer gatherRooms.Put(g)
	for ; len(entries) > 0; entries = entries[min(len(entries), gatherRows):] {
		some := first(entries, gatherRows)
		for i, e := range some {
			g.rows[i] = e.row
		}
		do(some, g)
	}
}

var gatherRooms = sync.Pool{New: func() any { return new(gathered) }}

func intWord(keys []pipeline.SortKey) keyWord {
	columns := make([]integers, len(keys))
	for i, k := range keys {
		columns[i] = integersIn(k.Column)
	}
	return keyWord{load: func(entries []entry, _ int) {
		inGroups(entries, func(entries []entry, g *gathered) {
			for i := range entries {
				entries[i].word = 0
			}
			for k, key := range keys {
				columns[k].gather(g.ints[:len(entries)], g.rows[:], 0)
				width, lo := uint(packedBits(key.Column)), key.Column.Range.Lo.Int64()
				flip := flipOf(key) >> (64 - width)
				for i, v := range g.ints[:len(entries)] {
					entries[i].word = entries[i].word<<width | (uint64(v-lo) ^ flip)
				}
			}
		})
	}}
}

func wideWord(k pipeline.SortKey, high bool) keyWord {
	column, flip := memory.View[int128](k.Column.Data), flipOf(k)
	return keyWord{load: func(entries []entry, _ int) {
		for i, e := range entries {
			v := column[e.row].Sub(k.Column.Range.Lo)
			if high {
				v.Lo = uint64(v.Hi)
			}
			entries[i].word = v.Lo ^ flip
		}
	}}
}

func floatWord[T float32 | float64](k pipeline.SortKey) keyWord {
	column, flip := memory.View[T](k.Column.Data), flipOf(k)
	return keyWord{load: func(entries []entry, _ int) {
		for i, e := range entries {
			v := float64(column[e.row])
			word := math.Float64bits(v)
			switch {
			case math.IsNaN(v):
				word = math.MaxUint64
			case v == 0:
				word = 1 << 63
			default:
				word ^= uint64(int64(word)>>63) | 1<<63
			}
			entries[i].word = word ^ flip
		}
	}}
}

func stringWord(k pipeline.SortKey) keyWord {
	column, flip := stringsIn(k.Column), flipOf(k)
	return keyWord{isString: true, flip: flip, load: func(entries []entry, offset int) {
		inGroups(entries, func(entries []entry, g *gathered) {
			column.gather(g.strings[:len(entries)], g.rows[:])
			for i, s := range g.strings[:len(entries)] {
				g.strings[i] = s[offset:min(offset+8, len(s))]
			}
			touchStrings(g.strings[:len(entries)])
			for i, s := range g.strings[:len(entries)] {
				var word [8]byte
				if len(s) > stringBytes {
					copy(word[:], s[:8])
				} else {
					copy(word[:], s)
				}
				entries[i].word = (binary.BigEndian.Uint64(word[:])&^0xff | uint64(min(len(s), stringBytes+1))) ^ flip
			}
		})
	}}
}
