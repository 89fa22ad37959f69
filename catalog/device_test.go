package catalog_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/gqe/gqe/catalog/internal/sourcetest"
	"github.com/gqe/gqe/memory"
)

// device is a Space whose buffers panic if the host views them, as a GPU's do. An address is an index into its bytes.
type device struct {
	memory.Space // a table never reads or copies on a device
	pool         *memory.Pool
	bytes        []byte
	beforeWrite  func() error
}

func newDevice(t *testing.T, limit int64) *device {
	d := &device{bytes: make([]byte, limit)}
	d.pool = memory.NewArena(memory.Device, limit, d)
	t.Cleanup(func() {
		if err := d.pool.Close(); err != nil {
			t.Error(err)
		}
	})
	return d
}

func (d *device) Allocate(int64) (uintptr, error) { return 0, nil }

func (d *device) Free(uintptr, int64) {}

func (d *device) Pool() *memory.Pool { return d.pool }

func (d *device) view(b *memory.Buffer) []byte { return d.bytes[b.Addr():][:b.Size():b.Size()] }

func (d *device) Write(dst *memory.Buffer, offset int64, src []byte) error {
	if d.beforeWrite != nil {
		if err := d.beforeWrite(); err != nil {
			return err
		}
	}
	copy(d.view(dst)[offset:][:len(src)], src)
	return nil
}

func (d *device) Move(moves []memory.Move) error {
	for _, m := range moves {
		if m.Dst.Tier() == memory.Host {
			copy(m.Dst.Bytes()[m.Offset:], d.view(m.Src))
		} else if err := d.Write(m.Dst, m.Offset, m.Src.Bytes()); err != nil {
			return err
		}
	}
	return nil
}

func (d *device) Fill(dst *memory.Buffer, value byte) error {
	for i := range dst.Size() {
		d.view(dst)[i] = value
	}
	return nil
}

// download copies a borrowed column to the host.
func (d *device) download(t *testing.T, host *memory.Pool, c *memory.Column) *memory.Column {
	out := *c
	for _, b := range []**memory.Buffer{&out.Data, &out.Text, &out.Valid} {
		if *b != nil {
			var err error
			if *b, err = memory.Upload(memory.HostSpace(host), "download", d.view(*b)); err != nil {
				t.Fatal(err)
			}
		}
	}
	if c.Dict != nil {
		out.Dict = d.download(t, host, c.Dict)
	}
	return &out
}

// Each read and each write waits for three others, so a phase that ran on one goroutine would never end.
func TestReadsAndUploadsRunOnAllThreads(t *testing.T) {
	var reads, writes sync.WaitGroup
	meet := func(all *sync.WaitGroup) error {
		all.Done()
		all.Wait()
		return nil
	}
	for _, stream := range []bool{false, true} {
		d, o, source := newDevice(t, 1<<20), options(t), sourcetest.New(10, wideColumn("a", 40))
		o.Space, o.Stream = d, stream
		reads.Add(o.Threads)
		writes.Add(o.Threads)
		source.BeforeRead = func(int, int) error { return meet(&reads) }
		d.beforeWrite = func() error { return meet(&writes) }
		got, err := scanAll(t, open(t, source, o), d, 0)
		if err != nil {
			t.Fatal(err)
		}
		sourcetest.Same(t, source.Columns[0], got[0])
	}
}

func TestEveryFailedWriteIsReportedAndLeavesNothing(t *testing.T) {
	broken := errors.New("the card fell off the bus")
	columns := sourcetest.Assorted(1, 40)
	for _, stream := range []bool{false, true} {
		for allowed, done := 0, false; !done; allowed++ {
			d, writes := newDevice(t, 1<<20), 0
			d.beforeWrite = func() error {
				if writes++; writes > allowed {
					return broken
				}
				return nil
			}
			o := options(t)
			o.Space, o.Threads, o.Stream = d, 1, stream
			table := open(t, sourcetest.New(25, columns[2], columns[len(columns)-5]), o)
			_, err := scanAll(t, table, d, 0)
			if done = writes <= allowed; done != (err == nil) || !done && !errors.Is(err, broken) {
				t.Fatalf("with %d of %d writes allowed, got %v", allowed, writes, err)
			}
		}
	}
}
