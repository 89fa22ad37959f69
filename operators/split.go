package operators

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/shuffle/table"
)

// split is a finished spool: rows in one partition or more.
type split struct {
	hashing table.Hashing
	turn    memory.Turn
	parts   []*table.Rows
}

// release accepts nil.
func (s *split) release() {
	if s != nil {
		memory.ReleaseAll(s.parts)
	}
}

func (s *split) size() (rows, bytes int64) {
	for _, p := range s.parts {
		rows, bytes = rows+p.Count(), bytes+p.Bytes()
	}
	return rows, bytes
}

// run is neighbouring partitions that an operator takes together.
type run struct {
	from, to int
	// hot says that they are one partition with nearly all the rows, so that hashing again is unlikely to divide it.
	hot bool
}

// runs covers the partitions with as few runs as fit. One that does not fit by itself is a run too.
func (s *split) runs(a allowance) (runs []run) {
	all, _ := s.size()
	for from := 0; from < len(s.parts); {
		n, rows := table.Together(s.parts[from:], a.fits)
		runs, from = append(runs, run{from, from + n, len(s.parts) > 1 && rows > all-all/10-1}), from+n
	}
	return runs
}

// take gathers a run's rows in its first partition, where the split still owns them.
func (s *split) take(g run) *table.Rows { return s.parts[g.from].Append(s.parts[g.from+1 : g.to]...) }

// all is take of every partition.
func (s *split) all() *table.Rows { return s.take(run{to: len(s.parts)}) }

// turnOf is when whatever is made of a run will be needed.
func (s *split) turnOf(g run) memory.Turn { return s.turn.Then(int64(g.from)) }

// route drains rows into the partitions that router gives.
func (r *Runner) route(name string, rows *table.Rows, turn memory.Turn, h table.Hashing, router table.Router) (*split, error) {
	s, err := r.routedSpool(name, turn, h, router)
	if err != nil {
		return nil, err
	}
	return s.fill(func(insert func(*memory.Batch) error) error { return rows.Drain(r.ctx, insert) })
}

// rehash drains rows into partitions by fresh bits of their keys' hash.
func (r *Runner) rehash(a allowance, rows *table.Rows, turn memory.Turn) (*split, error) {
	h := r.newHashing(r.fanOut(a, rows.Count(), rows.Bytes()))
	return r.route(a.name, rows, turn, h, r.ByHash(h, a.keys))
}

// bunches drains rows, and lends them to use in order, in batches that each fit.
func (r *Runner) bunches(a allowance, rows *table.Rows, use func(*memory.Batch) error) error {
	for rows.Pieces() > 0 {
		leading := rows.Cut(a.fits)
		bunch, err := leading.Whole(r.ctx, a.name)
		if leading.Release(); err != nil {
			return err
		}
		size := max(a.bytes/(a.of(bunch.Rows, table.Bytes(bunch))/bunch.Rows+1), 2)
		if a.fits(bunch.Rows, table.Bytes(bunch)) {
			size = bunch.Rows
		}
		for at := int64(0); at < bunch.Rows && err == nil; at += size {
			piece := bunch.Slice(at, min(size, bunch.Rows-at))
			err = use(piece)
			piece.Release()
		}
		if bunch.Release(); err != nil {
			return err
		}
	}
	return nil
}

// reduce drains rows through a step that makes fewer of each bunch, and gives those.
func (r *Runner) reduce(a allowance, rows *table.Rows, turn memory.Turn, step func(bunch *memory.Batch, insert func(*memory.Batch) error) error) (*split, error) {
	return r.respool(a.name, turn, func(insert func(*memory.Batch) error) error {
		return r.bunches(a, rows, func(bunch *memory.Batch) error { return step(bunch, insert) })
	})
}
