package catalog

import (
	"context"
	"errors"
	"slices"

	"github.com/gqe/gqe/catalog/internal/uncached"
	"github.com/gqe/gqe/internal/parallel"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// Each thread fills two stages in turn, and the device takes the pages from there. A large stage is filled by way of a tray that
// stays in the CPU's cache: the file system writes to that faster, by more than the second copy costs.
const (
	mostStageBytes  = 4 << 20
	leastStageBytes = 16 << 10
	trayBytes       = 256 << 10
)

// Outlet takes a run of stored bytes, in order.
type Outlet interface {
	// Take has fill set the next n bytes, in one piece or several.
	Take(n int64, fill func(to []byte) error) error
}

// Write is Take for bytes that exist already.
func Write(out Outlet, bytes []byte) error {
	return out.Take(int64(len(bytes)), func(to []byte) error {
		bytes = bytes[copy(to, bytes):]
		return nil
	})
}

// segment is the stored bytes of one column of one extent.
type segment struct {
	offset int64
	pages  *Pages
	table  []int32 // the code of each word, which follows the pages
}

// feeder is one thread's Outlet.
type feeder struct {
	intake       pipeline.Intake
	number       int
	stage, other []byte
	tray         []byte // empty if the stages are small
	offset       int64  // of the stage's first byte, in the batch
	used         int
}

func (f *feeder) Take(n int64, fill func([]byte) error) error {
	for n > 0 {
		to := f.stage[f.used:min(int64(f.used)+n, int64(len(f.stage)))]
		if err := f.set(to, fill); err != nil {
			return err
		}
		if f.used, n = f.used+len(to), n-int64(len(to)); f.used == len(f.stage) {
			if err := f.flush(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f *feeder) set(to []byte, fill func([]byte) error) error {
	if len(f.tray) == 0 {
		return fill(to)
	}
	for piece := range slices.Chunk(to, len(f.tray)) {
		if err := fill(f.tray[:len(piece)]); err != nil {
			return err
		}
		uncached.Copy(piece, f.tray)
	}
	return nil
}

func (f *feeder) flush() error {
	if f.used == 0 {
		return nil
	}
	err := f.intake.Send(f.number, f.offset, f.stage[:f.used])
	f.stage, f.other, f.offset, f.used = f.other, f.stage, f.offset+int64(f.used), 0
	return err
}

// feed sends neighbouring segments.
func (f *feeder) feed(segments []segment) error {
	f.offset = segments[0].offset
	for _, s := range segments {
		if err := s.pages.Read(f); err != nil {
			return err
		}
		if err := Write(f, memory.AsBytes(s.table)); err != nil {
			return err
		}
	}
	return f.flush()
}

// runsOf joins segments into runs of at least so many bytes, since small copies are slow.
func runsOf(segments []segment, least int64) (runs [][]segment) {
	for from, to := 0, 1; from < len(segments); to++ {
		if to == len(segments) || segments[to].offset-segments[from].offset >= least {
			runs, from = append(runs, segments[from:to]), to
		}
	}
	return runs
}

// feedPages reads a batch's bytes to the device, once it is its turn, and calls pass when the next batch may begin.
func (d *decoder) feedPages(ctx context.Context, b *pagedBatch, stored *memory.Buffer, turn <-chan struct{}, pass func()) error {
	stageBytes := min(max(d.options.Host.ChunkBytes()/int64(4*d.options.Threads), leastStageBytes), mostStageBytes, b.bytes+1)
	runs := runsOf(b.segments, min(2*stageBytes, b.bytes/int64(4*d.options.Threads)))
	feeders := make([]feeder, min(d.options.Threads-d.options.Threads/16, len(runs))) // the device needs a thread too
	// It is opened early, so that the copies need not wait for the kernels of the batches before.
	intake, err := d.req.Space.(pipeline.PageDecoder).Intake(stored, len(feeders))
	if <-turn; err != nil {
		return err
	}
	each := 2 * stageBytes
	if stageBytes >= 4*trayBytes {
		each += trayBytes
	}
	stages, err := d.scratch.Alloc(each * int64(len(feeders)))
	if err != nil {
		return errors.Join(err, intake.Close())
	}
	defer stages.Release()
	for i := range feeders {
		own := stages.Bytes()[each*int64(i):][:each]
		feeders[i] = feeder{intake: intake, number: i, stage: own[:stageBytes], other: own[stageBytes : 2*stageBytes], tray: own[2*stageBytes:]}
	}
	return d.options.Tiers.Raising(b.bytes, func() error {
		err := parallel.For(ctx, len(feeders), len(runs), func(worker, i int) error {
			if i == len(runs)-1 {
				pass()
			}
			return feeders[worker].feed(runs[i])
		})
		return errors.Join(err, intake.Close())
	})
}
