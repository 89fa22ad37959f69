package cpu

import (
	"sort"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// grouping is a Group in progress. Each worker reduces its rows into a table of its own, and then those are merged.
type grouping struct {
	*job
	tables []*table // by worker; nil for one that got no morsel
	merged []*table
}

func (j *job) group() (*memory.Batch, error) {
	g := &grouping{job: j, tables: make([]*table, len(j.workers))}
	defer func() {
		releaseTables(g.tables)
		releaseTables(g.merged)
	}()
	strategy := g.byHash
	switch slots, few := j.p.DirectGroups(), int64(leastVectors*j.vectorRows); {
	case len(j.p.Group.Keys) == 0:
		strategy = g.asOne
	case slots > 0 && slots <= few && g.affords(slots):
		strategy = g.byOffset
	case j.p.Group.Sorted && g.alignToRuns():
		strategy = g.byRuns
	case slots > 0 && g.affords(slots):
		strategy = g.byOffset
	}
	parts, err := strategy()
	if err != nil {
		return nil, err
	}
	return g.output(parts)
}

// affords reports whether an array of groups for each worker is worth its clearing and merging, and fits the budget.
func (g *grouping) affords(slots int64) bool {
	if slots > mostGroups {
		return false
	}
	all := slots * int64(len(g.workers))
	return all/8 <= max(g.p.End-g.p.Begin, 32) && all*int64(1+16*len(g.p.Group.Accumulators)) <= g.Pool().Room()/4
}

// reduce scans the source. locate adds the loops that find each row's group, and returns those, or nil for the only one.
func (g *grouping) reduce(locate func(l *level, t *table) []int32) error {
	return g.scan(func(l *level) {
		t := g.newTable(&l.kept)
		g.tables[l.id] = t
		t.accumulate(l, locate(l, t))
	})
}

// used is the workers' tables.
func (g *grouping) used() (tables []*table) {
	for _, t := range g.tables {
		if t != nil {
			tables = append(tables, t)
		}
	}
	return tables
}

func (g *grouping) asOne() ([]part, error) {
	total := g.newTable(nil)
	g.merged = []*table{total}
	if err := total.extend(1); err != nil {
		return nil, err
	}
	err := g.reduce(func(l *level, t *table) []int32 {
		l.fail(t.extend(1))
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, t := range g.used() {
		total.absorb(t, []int32{0}, []int32{0})
	}
	return []part{span(total, 0, 1)}, nil
}

const fewGroups = 32

// byOffset numbers the groups by their key's offset in its range.
func (g *grouping) byOffset() ([]part, error) {
	key := g.p.Group.Keys[0]
	lo, slots := g.p.Steps[key].Range.Lo.Int64(), int(g.p.DirectGroups())
	// With few groups, neighbouring rows take turns among copies of each, or every addition would wait for the last.
	copies := 1
	if slots <= fewGroups {
		copies = 4
	}
	err := g.reduce(func(l *level, t *table) []int32 {
		keys, groups, turns := l.value(key).Ints, make([]int32, l.size), make([]int32, l.size)
		for i := range turns {
			turns[i] = int32(i % copies * slots)
		}
		t.keys = []keyColumn{offsetKeys{lo: lo}}
		l.fail(t.seen.resize(t.reservation, slots))
		l.fail(t.extend(copies * slots))
		clear(t.seen.items)
		l.add(func(n int) { markOffsets(groups[:n], turns, keys, lo, t.seen.items) })
		return groups
	})
	if err != nil {
		return nil, err
	}
	tables, parts := g.used(), make([]part, g.chunks(int64(slots)))
	for _, t := range tables {
		for group := slots; group < t.groups; group++ {
			t.absorb(t, []int32{int32(group)}, []int32{int32(group % slots)})
		}
	}
	return parts, g.eachChunk(g.ctx, int64(slots), func(chunk int, from, to int64) {
		p, groups := part{table: tables[0], from: int(from), to: int(to), sparse: true}, make([]int32, min(g.vectorRows, slots))
		for _, other := range tables[1:] {
			part{table: other, from: p.from, to: p.to, sparse: true}.each(groups, func(groups []int32) {
				p.table.absorb(other, groups, groups)
				for _, group := range groups {
					p.table.seen.items[group] = true
				}
			})
		}
		p.each(groups, func(groups []int32) { p.rows += int64(len(groups)) })
		parts[chunk] = p
	})
}

func markOffsets(groups, turns []int32, keys []int64, lo int64, seen []bool) {
	turns = turns[:len(groups)]
	for i, key := range keys[:len(groups)] {
		groups[i], seen[key-lo] = int32(key-lo)+turns[i], true
	}
}

// alignToRuns makes morsels start where the sorted key changes, so that no two share a group. It reports whether it could.
func (g *grouping) alignToRuns() bool {
	key := &g.p.Steps[g.p.Group.Keys[0]]
	if key.Op == pipeline.Load {
		g.align = func(row int64) int64 {
			before := key.Column.Int(row - 1)
			return row + int64(sort.Search(int(g.p.End-row), func(i int) bool { return key.Column.Int(row+int64(i)) != before }))
		}
	}
	return key.Op == pipeline.Load || key.Op == pipeline.Row
}

// byRuns starts a group wherever the key changes.
func (g *grouping) byRuns() ([]part, error) {
	parts := make([]part, g.morsels)
	return parts, g.reduce(func(l *level, t *table) []int32 {
		keys, groups, column := l.value(g.p.Group.Keys[0]).Ints, make([]int32, l.size), new(plainKeys[int64])
		t.keys = []keyColumn{column}
		var done int
		l.endMorsel = func() { parts[l.morsel], done = span(t, done, t.groups), t.groups }
		l.add(func(n int) {
			if l.fail(t.reserve(n)); l.err == nil {
				t.start(numberRuns(groups[:n], keys, column.items, t.groups))
			}
		})
		return groups
	})
}

// numberRuns goes on from so many known keys, and returns how many there are then.
func numberRuns(groups []int32, keys, known []int64, count int) int {
	last := ^keys[0]
	if count > 0 {
		last = known[count-1]
	}
	at := count - 1
	for i, key := range keys[:len(groups)] {
		at += one(key != last)
		groups[i], known[at], last = int32(at), key, key
	}
	return at + 1
}
