package cpu

import (
	"math"

	"github.com/gqe/gqe/cpu/internal/simd"
	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// mostGroups keeps group numbers, and those plus one, to 31 bits.
const mostGroups = math.MaxInt32 - 1

// table holds numbered groups, column by column.
type table struct {
	*job
	groups, capacity int
	keys             []keyColumn
	reducers         []reducer
	// strings takes copies of transient strings. It is nil for a table that only merges others.
	strings *arena

	seen   array[bool]   // by offset: which groups have a row
	slots  array[uint64] // by hash: a group's hash above its number plus one
	hashes array[uint32] // by hash: each group's
}

func (g *grouping) newTable(strings *arena) *table {
	t := &table{job: g.job, strings: strings}
	for i := range g.p.Group.Accumulators {
		a := &g.p.Group.Accumulators[i]
		t.reducers = append(t.reducers, newReducer(a, &g.p.Steps[a.Value], t.copier(a.Value)))
	}
	return t
}

// copier is the arena that v's strings must be copied to if they are to last, or nil.
func (t *table) copier(v pipeline.Value) *arena {
	if t.transient(v) {
		return t.strings
	}
	return nil
}

func (t *table) release() {
	if t == nil {
		return
	}
	for _, k := range t.keys {
		k.release()
	}
	for _, r := range t.reducers {
		r.release()
	}
	t.seen.release()
	t.slots.release()
	t.hashes.release()
}

func releaseTables(tables []*table) {
	for _, t := range tables {
		t.release()
	}
}

// reserve makes room for so many more groups.
func (t *table) reserve(more int) error {
	if t.groups+more <= t.capacity {
		return nil
	}
	if t.groups+more > mostGroups {
		return fault.New(fault.Resource, "a grouping has more groups than the %d that fit one table; filter its input", mostGroups)
	}
	capacity := min(max(t.groups+more, 2*t.capacity), mostGroups)
	for _, k := range t.keys {
		if err := k.resize(t.reservation, capacity); err != nil {
			return err
		}
	}
	for _, r := range t.reducers {
		if err := r.resize(t.reservation, capacity); err != nil {
			return err
		}
	}
	t.capacity = capacity
	return nil
}

// start brings the table up to so many groups, for which there is room. The new ones have seen no row.
func (t *table) start(groups int) {
	for _, r := range t.reducers {
		r.reset(t.groups, groups)
	}
	t.groups = groups
}

func (t *table) extend(more int) error {
	if err := t.reserve(more); err != nil {
		return err
	}
	t.start(t.groups + more)
	return nil
}

// absorb merges each group from[i] of another table into this one's to[i].
func (t *table) absorb(other *table, from, to []int32) {
	for i, r := range t.reducers {
		r.merge(other.reducers[i], from, to)
	}
}

// accumulate adds the loops that reduce a level's rows into their groups.
func (t *table) accumulate(l *level, groups []int32) {
	var guards []pipeline.Value
	byGuard := map[pipeline.Value][]int{}
	for i, a := range t.p.Group.Accumulators {
		if byGuard[a.Guard] == nil {
			guards = append(guards, a.Guard)
		}
		byGuard[a.Guard] = append(byGuard[a.Guard], i)
	}
	for _, guard := range guards {
		if guard == pipeline.True {
			t.update(l, groups, byGuard[guard])
			continue
		}
		guarded, passes := l.where(guard), l.value(guard).Bools
		var theirs []int32
		if groups != nil {
			theirs = make([]int32, l.size)
			guarded.add(func(n int) { pick(theirs, groups, guarded.selected[:n]) })
		}
		t.update(guarded, theirs, byGuard[guard])
		l.add(func(n int) { guarded.runSubset(simd.Select(guarded.selected, passes[:n]), n) })
	}
}

func (t *table) update(l *level, groups []int32, accumulators []int) {
	for _, i := range accumulators {
		r, values := t.reducers[i], l.contents(t.p.Group.Accumulators[i].Value)
		l.add(func(n int) { l.fail(r.update(first(groups, n), values, n)) })
	}
}

// keyColumn is one key of each group.
type keyColumn interface {
	resize(r memory.Reservation, groups int) error
	release()
	read(out *vector, groups []int32)
}

// hashedKeys is a keyColumn that can be searched. Its methods look only at the given rows of values and groups.
type hashedKeys interface {
	keyColumn
	// set stores the keys of new groups.
	set(values *vector, rows, groups []int32) error
	// copyTo stores some groups' keys in a column of the same type, from one of its groups on.
	copyTo(other keyColumn, from int, groups []int32)
	// compare sets differs for each row whose value is not its group's key.
	compare(values *vector, rows, groups []int32, differs []bool)
}

func newHashedKeys(class functions.Class, strings *arena) hashedKeys {
	switch class {
	case functions.Int:
		return new(plainKeys[int64])
	case functions.Wide:
		return new(plainKeys[int128])
	case functions.Float:
		return new(floatKeys)
	}
	return &stringKeys{strings: strings}
}
