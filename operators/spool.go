package operators

import (
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/table"
)

// demand is an operator's need for memory: what it must hold to work on some rows at once.
type demand struct {
	name string // the reservation
	// perRow is the bytes that it adds to each row, and copies how many times it holds the row itself.
	perRow, copies int64
	// keys are the columns whose hash divides the rows into parts that it can take one at a time, if there are any.
	keys []int
	// ranged says that the rows are groups, and the range of their first key tells which they may be.
	ranged bool
	join   *plan.Join // whose build side the rows are, if any
}

func (d demand) of(rows, bytes int64) int64 { return rows*d.perRow + bytes*d.copies }

// allowance is a demand with the memory that was granted to it.
type allowance struct {
	demand
	bytes int64
}

// fits is always true of two rows, so that work on ever smaller parts comes to an end.
func (a allowance) fits(rows, bytes int64) bool {
	return rows <= 2 || a.of(rows, bytes) <= a.bytes && rows <= pipeline.MaxIndexRows
}

func (a allowance) holds(rows *table.Rows) bool { return a.fits(rows.Count(), rows.Bytes()) }

// grant is what an operator that starts now, on so many rows and bytes, may hold.
func (r *Runner) grant(d demand, rows, bytes int64) allowance {
	if r.env.Squeeze {
		return allowance{d, d.of(rows, bytes)/2 + 1}
	}
	pool := r.Device.Pool()
	return allowance{d, Granted(pool, pool.Room())}
}

// fanOut is how many partitions rows should have. Too many cost little, since neighbours are taken together.
func (r *Runner) fanOut(a allowance, rows, bytes int64) int {
	if r.env.Squeeze {
		return 3
	}
	return a.fanOutIn(r.Device.Pool(), rows, bytes)
}

func (a allowance) fanOutIn(pool *memory.Pool, rows, bytes int64) int {
	most := min(max(pool.ChunkBytes()/(32<<10), 8), 64) // each gets a share of every block, which must be worth a chunk
	return int(min(max(4*(a.of(rows, bytes)/a.bytes+1), 8), most))
}

// spool is rows on their way to an operator. They stay in one partition until they outgrow what it may hold, and from then
// on are routed as they arrive.
type spool struct {
	runner *Runner
	demand
	turn     memory.Turn
	expected int64 // rows, or 0
	hashing  table.Hashing
	shuffle  *table.Shuffle

	batches, rows, bytes int64
	spread               spread       // of the first key
	stretches            []keyStretch // if it is ranged
}

func (r *Runner) newSpool(d demand, turn memory.Turn) (*spool, error) {
	s := &spool{runner: r, demand: d, turn: turn}
	return s, s.start(table.Hashing{Partitions: 1}, nil)
}

// routedSpool has its partitions from the start.
func (r *Runner) routedSpool(name string, turn memory.Turn, h table.Hashing, router table.Router) (*spool, error) {
	s := &spool{runner: r, demand: demand{name: name}, turn: turn}
	return s, s.start(h, router)
}

func (s *spool) start(h table.Hashing, router table.Router) (err error) {
	s.hashing = h
	s.shuffle, err = s.runner.NewShuffle(shuffle.Options{Partitions: h.Partitions, Name: s.name, Turn: s.turn}, router)
	return err
}

// insert takes a batch, even if it fails.
func (s *spool) insert(b *memory.Batch) error {
	r := s.runner
	s.batches, s.rows, s.bytes = s.batches+1, s.rows+b.Rows, s.bytes+table.Bytes(b)
	if s.keys != nil {
		s.spread.add(b.Columns[s.keys[0]].Range)
	}
	if s.ranged && b.Rows > 0 {
		s.stretches = append(s.stretches, keyStretch{b.Rows, b.Columns[s.keys[0]].Range})
	}
	// A first batch may be the only one, and then its groups need no merging.
	if s.hashing.Partitions == 1 && s.keys != nil && s.batches > 1 {
		bytes := max(s.bytes, s.shuffle.Stats().Inserted)
		if a := r.grant(s.demand, s.rows, bytes); !a.fits(s.rows, bytes) && !s.inStretches() {
			rows := max(2*s.rows, min(s.expected, 64*s.rows))
			if err := s.divide(r.fanOut(a, rows, bytes/s.rows*rows)); err != nil {
				b.Release()
				return err
			}
		}
	}
	return s.shuffle.Insert(r.ctx, b)
}

func (s *spool) divide(partitions int) error {
	r := s.runner
	earlier, err := s.finish()
	if err != nil {
		return err
	}
	defer earlier.release()
	h := r.newHashing(partitions)
	if err := s.start(h, r.ByHash(h, s.keys)); err != nil {
		return err
	}
	s.shuffle.Contiguous = true
	return earlier.parts[0].Drain(r.ctx, func(b *memory.Batch) error { return s.shuffle.Insert(r.ctx, b) })
}

func (r *Runner) newHashing(partitions int) table.Hashing {
	r.Splits++
	return table.Hashing{Partitions: partitions, Seed: r.Splits}
}

// finish ends the spool and hands over its rows.
func (s *spool) finish() (*split, error) {
	defer s.close()
	ctx, out := s.runner.ctx, &split{hashing: s.hashing, turn: s.turn}
	err := s.shuffle.Finish(ctx)
	for p := 0; p < s.hashing.Partitions && err == nil; p++ {
		var rows *table.Rows
		rows, err = s.shuffle.Extract(ctx, p)
		out.parts = append(out.parts, rows)
	}
	if err != nil {
		out.release()
		return nil, err
	}
	return out, nil
}

func (s *spool) close() {
	s.shuffle.Close()
	s.shuffle = nil
}

// fill gives the rows that source inserts.
func (s *spool) fill(source func(insert func(*memory.Batch) error) error) (*split, error) {
	defer s.close()
	if err := source(s.insert); err != nil {
		return nil, err
	}
	return s.finish()
}
