package cpu

import (
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// probe looks one level's rows up in an index.
type probe struct {
	*level
	index *index
	// cursor is each row's next candidate, or -1.
	cursor []int64
	// ends is the row after each one's last candidate, in an AllRows index.
	ends []int64
	// pairs has a row for each candidate being tested, with its build row and whether it matches.
	pairs      *level
	candidates []int64
	matches    []bool
}

// openProbe is the level of the Candidate v.
func (l *level) openProbe(v pipeline.Value) *level {
	pairs := l.child()
	l.value(l.step(v).Args[0])
	pairs.values[v] = newVector(functions.Int, l.size)
	return pairs
}

// closeProbe is called on the level that openProbe made, and gives the one that follows the Join v.
func (l *level) closeProbe(v pipeline.Value) *level {
	s := l.step(v)
	p := &probe{level: l.parent, index: viewIndex(s.Index), pairs: l, candidates: l.values[s.Args[0]].Ints}
	tested := s.Args[1] != pipeline.True || len(l.loops) > 0
	if tested {
		p.matches = l.value(s.Args[1]).Bools
	}
	p.lookUp(l.step(s.Args[0]))

	next := p.level
	if s.Expands() {
		next = p.child()
		next.values[v] = newVector(functions.Int, l.size)
		if rows := next.values[v].Ints; tested {
			p.add(func(n int) { p.eachTestedMatch(n, next, rows, s.Mode == pipeline.EachMatchOrNone) })
		} else {
			p.add(func(n int) { p.eachMatch(n, next, rows, s.Mode == pipeline.EachMatchOrNone) })
		}
		return next
	}

	found := p.cursor
	if tested {
		found = make([]int64, l.size)
		open := make([]int32, l.size)
		p.add(func(n int) { p.anyMatch(found[:n], open[:n]) })
	}
	if p.values[v] = (&vector{Ints: found}); s.Mode == pipeline.EachMatch {
		next = p.child()
		p.add(func(n int) { next.runSubset(selectFound(next.selected[:n], found), n) })
	}
	return next
}

func selectFound(out []int32, rows []int64) int {
	return narrow[int64](rows).selectWithin(out, 0, nil, between(0, pipeline.MaxIndexRows))
}

// lookUp starts the cursors.
func (p *probe) lookUp(s *pipeline.Step) {
	keys := p.value(s.Args[0]).Ints
	p.cursor = make([]int64, p.size)
	if s.Index.Layout == pipeline.AllRows {
		p.ends = make([]int64, p.size)
		fill(p.ends, s.Index.Rows)
	}
	if s.Index.Spans {
		p.add(func(n int) {
			for i, key := range keys[:n] {
				lo, hi := pipeline.SpanOf(key)
				p.cursor[i], p.ends[i] = lo|-int64(one(lo >= hi)), hi
			}
		})
	} else {
		p.add(func(n int) { p.index.find(p.cursor[:n], keys) })
	}
	if s.Guard != pipeline.True {
		guard := p.value(s.Guard).Bools
		p.add(func(n int) {
			cursor := p.cursor[:n]
			for i, ok := range guard[:n] {
				cursor[i] |= int64(one(ok)) - 1
			}
		})
	}
}

// after is probe row i's next candidate, or -1.
func (p *probe) after(i int, row int64) int64 {
	switch {
	case p.index.next != nil:
		return int64(p.index.next[row]) - 1
	case p.ends != nil && row+1 < p.ends[i]:
		return row + 1
	}
	return -1
}

// expand lists pairs of a probe row and a candidate, in order from a probe row on, until the lists are full. With orNone
// a row that has no candidate is paired with -1. It returns how many pairs there are, and the row to go on from.
func (p *probe) expand(from, n int, positions []int32, rows []int64, orNone bool) (pairs, resume int) {
	for i := from; i < n; i++ {
		row := p.cursor[i]
		if p.ends != nil && row >= 0 {
			count := int(min(p.ends[i]-row, int64(len(rows)-pairs)))
			row, pairs = pairWithRange(positions[pairs:][:count], rows[pairs:], int32(i), row), pairs+count
			if row == p.ends[i] {
				continue
			}
		}
		for none := orNone && row < 0; row >= 0 || none; none = false {
			if pairs == len(rows) {
				p.cursor[i] = row
				return pairs, i
			}
			positions[pairs], rows[pairs] = int32(i), row
			if pairs++; !none {
				row = p.after(i, row)
			}
		}
	}
	return pairs, n
}

// pairWithRange pairs one probe row with consecutive build rows, and returns the next.
func pairWithRange(positions []int32, rows []int64, position int32, row int64) int64 {
	rows = rows[:len(positions)]
	for i := range positions {
		positions[i], rows[i] = position, row+int64(i)
	}
	return row + int64(len(rows))
}

func (p *probe) eachMatch(n int, next *level, rows []int64, orNone bool) {
	for i := 0; i < n && p.going(); {
		var pairs int
		pairs, i = p.expand(i, n, next.selected, rows, orNone)
		next.runAndForget(pairs)
	}
}

// eachTestedMatch is eachMatch for candidates that must pass a test. Rows stay in order, with or without a match.
func (p *probe) eachTestedMatch(n int, next *level, rows []int64, orNone bool) {
	var count int
	put := func(position int32, row int64) {
		next.selected[count], rows[count] = position, row
		if count++; count == len(rows) {
			next.runAndForget(count)
			count = 0
		}
	}
	var unmatched int32 // the first probe row that has given nothing yet
	for i := 0; i < n && p.going(); {
		var pairs int
		pairs, i = p.expand(i, n, p.pairs.selected, p.candidates, false)
		p.pairs.runAndForget(pairs)
		for k, position := range p.pairs.selected[:pairs] {
			if p.matches[k] {
				for ; orNone && unmatched < position; unmatched++ {
					put(unmatched, -1)
				}
				put(position, p.candidates[k])
				unmatched = position + 1
			}
		}
	}
	for ; orNone && int(unmatched) < n; unmatched++ {
		put(unmatched, -1)
	}
	next.runAndForget(count)
}

// anyMatch sets found to a matching build row, or -1. It tests ever more candidates at a time, of the rows still open.
func (p *probe) anyMatch(found []int64, open []int32) {
	fill(found, -1)
	open = open[:selectFound(open, p.cursor)]
	positions, candidates, cursor := p.pairs.selected, p.candidates, p.cursor
	for depth := 1; len(open) > 0 && p.going(); depth = min(2*depth, p.size/max(len(open), 1)) {
		pairs := 0
		for _, i := range open {
			row := cursor[i]
			for end := pairs + depth; row >= 0 && pairs < end; pairs++ {
				positions[pairs], candidates[pairs], row = i, row, p.after(int(i), row)
			}
			cursor[i] = row
		}
		p.pairs.runAndForget(pairs)
		for k, i := range positions[:pairs] {
			found[i] = max(found[i], candidates[k]|(int64(one(p.matches[k]))-1))
		}
		left := 0
		for _, i := range open {
			open[left] = i
			left += one(found[i] < 0) & one(cursor[i] >= 0)
		}
		open = open[:left]
	}
}

func (l *level) mark(s *pipeline.Step) {
	rows, flags := l.value(s.Args[0]).Ints, memory.View[bool](s.Column.Data)
	l.add(func(n int) {
		for _, row := range rows[:n] {
			// Workers may race here, but all write the same byte. Reading first lets them share the cache line.
			if row >= 0 && !flags[row] {
				flags[row] = true
			}
		}
	})
}
