package shuffling

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"time"

	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/shuffle"
	"github.com/gqe/gqe/shuffle/transport"
)

// Work is one rank of a benchmark whose ranks are processes: what Options.Worker must run, on its standard input and output.
// It returns only an error that it could not tell the parent.
func Work(ctx context.Context, in io.Reader, out io.Writer) error {
	lines := json.NewEncoder(out)
	a, err := work(ctx, json.NewDecoder(in), lines)
	if err == nil {
		return lines.Encode(line{Account: a})
	}
	_, remote := errors.AsType[*transport.RemoteError](err)
	_, lost := errors.AsType[*transport.LostError](err)
	return lines.Encode(line{Error: err.Error(), Kind: fault.KindOf(err), Caused: remote || lost || errors.Is(err, shuffle.ErrPeer)})
}

func work(ctx context.Context, orders *json.Decoder, lines *json.Encoder) (_ *account, err error) {
	defer fault.Recover(&err)
	var o order
	if err := orders.Decode(&o); err != nil {
		return nil, err
	}
	m, err := openMachine(o.Options, o.Number)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, m.close()) }()
	r, err := m.openRank(o.Number, o.Limit)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.close()) }()
	// Pinning gigabytes can stall a process for seconds, and a worker that dies is noticed at once anyway.
	settings := transport.Options{Tiers: r.Tiers, Secret: o.Secret, Silence: 30 * time.Second}
	if o.Communicator == IPC {
		settings.Card = r.Device.(*gpu.Device)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	node := transport.New(settings)
	defer node.Close()
	node.Serve(listener, nil)
	var addresses []string
	if err := errors.Join(lines.Encode(line{Address: listener.Addr().String()}), orders.Decode(&addresses)); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		_ = orders.Decode(new(any)) // nothing more comes, until the parent ends
		cancel()
	}()

	a, attempts := &account{Result: m.describeLimit(r, o.Limit)}, uint64(0)
	a.Report.Device, a.Report.Hardware = m.describe()
	runs, err := m.repeat(func(run, runs int) {
		if o.Number == 0 {
			_ = lines.Encode(line{Starting: &[2]int{run, runs}}) // the last line reports a broken pipe
		}
	}, func(check bool) ([]measurement, error) {
		attempts++
		c, err := node.Open(attempts, addresses, o.Number)
		if err != nil {
			return nil, err
		}
		defer c.Close()
		if err = r.runAmong(ctx, c, check); err != nil {
			c.Fail(err)
		}
		return []measurement{r.measured}, err
	})
	for _, run := range runs {
		a.Runs = append(a.Runs, run...)
	}
	return a, err
}

// The shuffle itself has channel 0.
const (
	startChannel = 1 + iota
	endChannel
	tallyChannel
)

// runAmong is runOnce for a rank whose peers are in other processes.
func (r *rank) runAmong(ctx context.Context, c *transport.Attempt, check bool) error {
	defer r.release()
	if err := r.prepare(ctx, check); err != nil {
		return err
	}
	// Every clock starts when the last rank became ready, which is before any can start to work. The ranks share a host.
	readiness, err := gather(ctx, c, startChannel, time.Now())
	if err != nil {
		return err
	}
	var started time.Time
	for _, ready := range readiness {
		if ready.After(started) {
			started = ready
		}
	}
	if err := r.measure(ctx, c, started, check); err != nil {
		return err
	}
	for peer := range c.Size() {
		r.measured.ThroughHost = r.measured.ThroughHost || peer != r.number && !c.Direct(peer)
	}
	// Nobody goes on to other work while a rank's clock still runs.
	if _, err := shuffle.AllGather(ctx, c, endChannel, nil); err != nil || !check {
		return err
	}
	if err := r.countKept(ctx); err != nil {
		return err
	}
	tallies, err := gather(ctx, c, tallyChannel, [2]tally{r.made, r.extracted})
	if err != nil {
		return err
	}
	var made, extracted tally
	for _, t := range tallies {
		made.add(t[0])
		extracted.add(t[1])
	}
	return verify(r.Rows*int64(r.Ranks), made, extracted)
}

func gather[T any](ctx context.Context, c shuffle.Communicator, channel uint64, value T) ([]T, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	texts, err := shuffle.AllGather(ctx, c, channel, text)
	values := make([]T, len(texts))
	for i := 0; i < len(texts) && err == nil; i++ {
		err = json.Unmarshal(texts[i], &values[i])
	}
	return values, err
}
