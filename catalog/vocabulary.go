package catalog

import (
	"iter"
	"slices"
	"strings"

	"github.com/gqe/gqe/catalog/internal/recode"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// The most that a vocabulary holds. Each part's dictionary is looked up in it string by string, so it must be small.
const (
	MaxWords     = 1 << 10
	maxWordBytes = 64 << 10
)

// vocabulary is the dictionary of a streamed string column whose source has small dictionaries of its own. It changes
// only when a batch brings a new string, so most batches of a scan share one.
type vocabulary struct {
	words  []string // ascending
	bytes  int
	column *memory.Column // of words, or nil if they have changed since it was made
	full   bool
}

// learn adds the strings of a batch's pieces, and reports whether it can then code them all.
func (v *vocabulary) learn(pieces []piece) bool {
	for _, p := range pieces {
		if p.allNull() {
			continue
		}
		if dict := p.column.Dict; dict == nil || dict.Len > MaxWords || !v.learnWords(wordsOf(dict)) {
			return false
		}
	}
	return len(v.words) > 0
}

func (v *vocabulary) learnWords(words iter.Seq[string]) bool {
	for word := range words {
		at, found := slices.BinarySearch(v.words, word)
		if v.full = v.full || !found && (len(v.words) == MaxWords || v.bytes+len(word) > maxWordBytes); v.full {
			break
		}
		if !found {
			v.release()
			v.words, v.bytes = slices.Insert(v.words, at, strings.Clone(word)), v.bytes+len(word)
		}
	}
	return !v.full
}

func wordsOf(dict *memory.Column) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range dict.Len {
			if !yield(dict.Str(i)) {
				return
			}
		}
	}
}

func (v *vocabulary) codes() wide.Range { return wide.Between(0, int64(len(v.words)-1)) }

// recode turns a piece that was learnt into codes of storage s.
func (v *vocabulary) recode(r memory.Reservation, p *piece, s memory.Storage) error {
	if p.allNull() {
		return nil
	}
	return p.become(recode.Remap(r, p.column, codesOf[uint16](v, wordsOf(p.column.Dict)), s))
}

// codesOf is the code of each string of a dictionary that was learnt.
func codesOf[T uint16 | int32](v *vocabulary, words iter.Seq[string]) (table []T) {
	for word := range words {
		at, _ := slices.BinarySearch(v.words, word)
		table = append(table, T(at))
	}
	return table
}

func (v *vocabulary) storage() memory.Storage { return memory.Narrowest(v.codes()) }

// dictionary gives a new reference to the words as a column.
func (v *vocabulary) dictionary(space memory.Space, name string, scratch memory.Reservation) (_ *memory.Column, err error) {
	if v.column == nil {
		if v.column, err = uploadStrings(space, name, scratch, v.words); err != nil {
			return nil, err
		}
	}
	return v.column.Retain(), nil
}

func (v *vocabulary) release() {
	v.column.Release()
	v.column = nil
}
