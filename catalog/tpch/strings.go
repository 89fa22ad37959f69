package tpch

import "slices"

// textWriter collects the strings of one part, a chunk at a time.
type textWriter struct {
	text  []byte   // has room for every row at its longest, and wordBytes more
	at    int      // where the next string starts
	ends  []uint32 // where each string of the current chunk ends
	prose []byte   // set for a comment

	scratch vector
}

// numbers runs fill. The values last until the next call.
func (w *textWriter) numbers(c *chunk, fill numbers) []int64 {
	values := w.scratch[:len(c.slots)]
	fill(c, values)
	return values
}

const wordBytes = 32

// word is a short string padded to a fixed size, so that a copy takes two moves and no branch. The last byte is its length.
type word [wordBytes]byte

func newWords(entries []string, suffix string) []word {
	words := make([]word, len(entries))
	for i, entry := range entries {
		words[i][wordBytes-1] = byte(copy(words[i][:wordBytes-1], entry+suffix))
	}
	return words
}

// put writes w at text[at:], and returns where it ends. It overwrites wordBytes bytes.
func (w *word) put(text []byte, at int) int {
	to := (*word)(text[at:])
	*(*[16]byte)(to[:16]), *(*[16]byte)(to[16:]) = [16]byte(w[:16]), [16]byte(w[16:])
	return at + int(w[wordBytes-1])
}

// listColumn holds the entries whose indexes fill gives.
func listColumn(name string, entries []string, fill numbers) column {
	words, longest := newWords(entries, ""), 0
	for _, entry := range entries {
		longest = max(longest, len(entry))
	}
	col := textColumn(name, int64(longest), func(c *chunk, w *textWriter) {
		text, at, ends := w.text, w.at, w.ends
		for i, index := range w.numbers(c, fill) {
			at = words[index].put(text, at)
			ends[i] = uint32(at)
		}
		w.at = at
	})
	col.entries = entries
	return col
}

// choiceColumn draws evenly from entries.
func choiceColumn(name string, seed uint64, entries []string) column {
	return listColumn(name, entries, between(seed, 0, int64(len(entries)-1)))
}

// putDigits fills out with the last digits of v.
func putDigits(out []byte, v int64) {
	for i, rest := len(out)-1, uint64(v); i >= 0; i, rest = i-1, rest/10 {
		out[i] = byte('0' + rest%10)
	}
}

// labelColumn is a prefix and a number of at least nine digits, such as "Clerk#000000951".
func labelColumn(name, prefix string, fill numbers) column {
	const maxDigits = 10
	start := newWords([]string{prefix}, "")[0]
	return textColumn(name, int64(len(prefix)+maxDigits), func(c *chunk, w *textWriter) {
		for i, v := range w.numbers(c, fill) {
			digits := maxDigits - 1
			if v >= 1e9 {
				digits++
			}
			at := start.put(w.text, w.at)
			w.at = at + digits
			putDigits(w.text[at:w.at], v)
			w.ends[i] = uint32(w.at)
		}
	})
}

// phoneColumn holds numbers such as "27-918-335-1736", whose first field follows the nation.
func phoneColumn(name string, seed uint64, nation numbers) column {
	const size = len("00-000-000-0000")
	s := newStream(seed, 3)
	return textColumn(name, int64(size), func(c *chunk, w *textWriter) {
		var states vector
		s.states(c, states[:])
		for i, key := range w.numbers(c, nation) {
			first := uint64(states[i])
			second := mulMod(first, multiplier)
			out := w.text[w.at : w.at+size]
			out[2], out[6], out[10] = '-', '-', '-'
			putDigits(out[:2], key+10)
			putDigits(out[3:6], 100+int64(pick(first, 900)))
			putDigits(out[7:10], 100+int64(pick(second, 900)))
			putDigits(out[11:], 1000+int64(pick(mulMod(second, multiplier), 9000)))
			w.at += size
			w.ends[i] = uint32(w.at)
		}
	})
}

// addressColumn holds 10 to 40 random characters.
func addressColumn(name string, seed uint64) column {
	const (
		letters           = "0123456789abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ,"
		shortest, longest = 10, 40
	)
	s := newStream(seed, 9)
	return textColumn(name, longest, func(c *chunk, w *textWriter) {
		for i, state := range w.numbers(c, s.states) {
			out := w.text[w.at : w.at+longest]
			w.at += shortest + int(pick(uint64(state), longest-shortest+1))
			w.ends[i] = uint32(w.at)
			for ; len(out) >= 5; out = out[5:] {
				state = int64(mulMod(uint64(state), multiplier))
				v := pickWide(state, -1<<31) // dbgen's range of 2^31 overflows an int32
				out[0], out[1], out[2] = letters[v&63], letters[v>>6&63], letters[v>>12&63]
				out[3], out[4] = letters[v>>18&63], letters[v>>24&63]
			}
		}
	})
}

// partNameColumn holds five different colors.
func partNameColumn(name string, seed uint64) column {
	const count, longest = 5, len("aquamarine ")
	s, words := newStream(seed, len(colors)), newWords(colors, " ")
	inOrder := make([]uint8, len(colors))
	for i := range inOrder {
		inOrder[i] = uint8(i)
	}
	col := textColumn(name, int64(count*longest), func(c *chunk, w *textWriter) {
		deck := slices.Clone(inOrder)
		for i, state := range w.numbers(c, s.states) {
			var swapped [count]uint64
			for j := range uint64(count) {
				k := j + pick(uint64(state), uint64(len(deck))-j)
				w.at = words[deck[k]].put(w.text, w.at)
				deck[k], swapped[j] = deck[j], k
				state = int64(mulMod(uint64(state), multiplier))
			}
			for _, k := range swapped {
				deck[k] = uint8(k)
			}
			w.at--
			w.ends[i] = uint32(w.at)
		}
	})
	col.entries = colors
	return col
}
