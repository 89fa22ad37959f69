package sqltest

import (
	"context"
	"errors"
	"sync"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/failpoint"
	"github.com/gqe/gqe/internal/fault"
)

// manner is what happens at the chosen call.
type manner string

const (
	once      manner = "once"      // it fails
	lasting   manner = "lasting"   // so does each later call of its kind, until the query has ended
	cancelled manner = "cancelled" // it works, and the query is cancelled
	fatal     manner = "fatal"     // the card faults: it does no more work, and says so only when it is waited for
)

var (
	errInjected = errors.New("a mishap of the test's")
	errOnCard   = fault.New(fault.Resource, "the card met %w", errInjected)
)

// mishap counts calls by their kind, and strikes at the nth of one. The zero mishap only counts.
type mishap struct {
	manner manner
	call   failpoint.Call
	nth    int // from 1

	mu     sync.Mutex
	cancel context.CancelFunc
	counts map[failpoint.Call]int // nil unless a query is running
	struck bool
}

// during lets m see the calls of work, and gives their counts.
func (m *mishap) during(ctx context.Context, work func(context.Context)) map[failpoint.Call]int {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	counts := map[failpoint.Call]int{}
	m.mu.Lock()
	m.cancel, m.counts = cancel, counts
	m.mu.Unlock()
	restore := failpoint.Set(m.check)
	work(ctx)
	restore()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.counts = nil
	return counts
}

func (m *mishap) check(call failpoint.Call) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.counts == nil {
		return nil
	}
	m.counts[call]++
	if n := m.counts[call]; call != m.call || n < m.nth || n > m.nth && m.manner != lasting {
		return nil
	}
	if m.struck = true; m.manner == cancelled {
		m.cancel()
		return nil
	}
	return errInjected
}

func (m *mishap) hasStruck() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.struck
}

// faultyCard is a card whose calls meet a mishap.
type faultyCard struct {
	cuda.Driver
	*mishap
}

const cardCalls = "card "

func (c faultyCard) faulted() bool { return c.manner == fatal && c.hasStruck() }

// wait does a call that reports the errors of earlier work.
func (c faultyCard) wait(name failpoint.Call, call func() error) error {
	if c.check(cardCalls+name) != nil || c.faulted() {
		_ = c.Driver.Synchronize() // nothing runs on a card that has faulted
		return errOnCard
	}
	return call()
}

// queue does a call that need not.
func (c faultyCard) queue(name failpoint.Call, call func() error) error {
	switch err := c.check(cardCalls + name); {
	case c.faulted():
		return nil
	case err != nil:
		return errOnCard
	}
	return call()
}

func (c faultyCard) Allocate(size int64) (addr uintptr, err error) {
	if c.check(cardCalls+"allocate") != nil && !c.faulted() {
		return 0, errOnCard
	}
	return c.Driver.Allocate(size)
}

func (c faultyCard) Write(dst uintptr, src []byte) error {
	return c.queue("write", func() error { return c.Driver.Write(dst, src) })
}

func (c faultyCard) Copy(dst, src uintptr, size int64) error {
	return c.queue("copy", func() error { return c.Driver.Copy(dst, src, size) })
}

func (c faultyCard) Fill(dst uintptr, value byte, size int64) error {
	return c.queue("fill", func() error { return c.Driver.Fill(dst, value, size) })
}

func (c faultyCard) Pin(addr uintptr, size int64) error {
	return c.wait("pin", func() error { return c.Driver.Pin(addr, size) })
}

func (c faultyCard) Launch(k cuda.Kernel, blocks, threads, sharedBytes int, params []byte) error {
	return c.queue("launch", func() error { return c.Driver.Launch(k, blocks, threads, sharedBytes, params) })
}

func (c faultyCard) Read(dst []byte, src uintptr) error {
	return c.wait("read", func() error { return c.Driver.Read(dst, src) })
}

func (c faultyCard) Transfer(toCard bool, spans []cuda.Span) error {
	return c.wait("transfer", func() error { return c.Driver.Transfer(toCard, spans) })
}

func (c faultyCard) Synchronize() error { return c.wait("synchronize", c.Driver.Synchronize) }

func (c faultyCard) Load(ctx context.Context, source string) (m cuda.Module, err error) {
	err = c.wait("load", func() error { m, err = c.Driver.Load(ctx, source); return err })
	return m, err
}

func (c faultyCard) Occupancy(k cuda.Kernel, threads, sharedBytes int) (blocks int, err error) {
	err = c.wait("occupancy", func() error { blocks, err = c.Driver.Occupancy(k, threads, sharedBytes); return err })
	return blocks, err
}

func (c faultyCard) Export(addr uintptr) (h cuda.Handle, err error) {
	err = c.wait("export", func() error { h, err = c.Driver.Export(addr); return err })
	return h, err
}

func (c faultyCard) Import(h cuda.Handle) (addr uintptr, err error) {
	err = c.wait("import", func() error { addr, err = c.Driver.Import(h); return err })
	return addr, err
}

func (c faultyCard) Intake(senders int) (cuda.Intake, error) {
	in := faultyIntake{card: c}
	if err := c.wait("intake", func() (err error) { in.Intake, err = c.Driver.Intake(senders); return err }); err != nil {
		return nil, err
	}
	return in, nil
}

type faultyIntake struct {
	cuda.Intake
	card faultyCard
}

func (in faultyIntake) Send(sender int, s cuda.Span) error {
	return in.card.queue("send", func() error { return in.Intake.Send(sender, s) })
}

func (in faultyIntake) Close() error {
	return errors.Join(in.Intake.Close(), in.card.wait("close", func() error { return nil }))
}
