package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net"
	"os"
	signals "os/signal"
	"syscall"

	"github.com/gqe/gqe/cluster"
	"github.com/gqe/gqe/cluster/launch"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/version"
	"github.com/gqe/gqe/shuffle/transport"
)

// MostRanks bounds Options.Ranks. Rows are shuffled into no more partitions than this.
const MostRanks = 256

// A program that links the engine can serve as its own child rank, so the Go API needs no other installed.
func init() { launch.Child(serveParent) } //nolint:gochecknoinits // a child must be diverted before the program's main

// Two requests are not the cluster.Node's. Neither is a gob.
const (
	askContact = "\x00contact"
	askToWait  = "\x00wait"
)

// settings is the options that rank 0 of a fixed job gives the others.
type settings struct {
	Device                            Device
	Threads                           int
	GPUMemory, HostMemory, SpillLimit int64
	SpillDir                          []byte
	TablesOnHost, AlwaysSpill         bool
}

func (o Options) settings() (json.RawMessage, error) {
	return json.Marshal(settings{o.Device, o.Threads, o.GPUMemory, o.HostMemory, o.SpillLimit, []byte(o.SpillDir), o.TablesOnHost, o.AlwaysSpill})
}

func listen(host string) (net.Listener, error) {
	l, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return nil, fault.New(fault.Resource, "cannot listen for the other ranks: %w", err)
	}
	return l, nil
}

// newTransport makes the engine's end of its streams. Requests other than the node's go to answer.
func (e *Engine) newTransport(o transport.Options, answer func(context.Context, string) ([]byte, error)) *transport.Node {
	o.Tiers, o.Card, o.Version = cmp.Or(e.onGPU, e.onCPU), e.gpu, cmp.Or(o.Version, version.Build())
	o.Answer = func(ctx context.Context, request []byte) ([]byte, error) {
		if len(request) > 0 && request[0] == 0 {
			return answer(ctx, string(request))
		}
		return e.node.Serve(ctx, request)
	}
	t := transport.New(o)
	e.leaving = append(e.leaving, func() error { t.Close(); return nil })
	return t
}

// serveAt makes the engine a rank of a fixed job.
func (e *Engine) serveAt(l net.Listener, secret string, members func() []string) *transport.Node {
	t := e.newTransport(transport.Options{Secret: secret}, func(ctx context.Context, _ string) ([]byte, error) {
		<-ctx.Done() // the answer to askToWait is the end of the stream
		return nil, nil
	})
	e.attach(cluster.Wire{Transport: t, Address: l.Addr().String(), List: members}, e.options.Job != nil)
	t.Serve(l, nil)
	return t
}

// openFleet opens rank 0 of a fixed job, and starts or meets the others.
func openFleet(o Options) (e *Engine, err error) {
	host := "127.0.0.1"
	if o.Job != nil {
		host, err = o.Job.Host()
	} else if o.Program == "" {
		o.Program, err = os.Executable()
	}
	if err != nil {
		return nil, err
	}
	w := launch.Welcome{Secret: rand.Text()}
	if w.Config, err = o.settings(); err != nil {
		return nil, err
	}
	l, err := listen(host)
	if err != nil {
		return nil, err
	}
	w.Leader, o.place = l.Addr().String(), launch.Place{Count: o.Ranks}
	var children launch.Children
	var addresses []string
	if o.Job != nil {
		addresses, o.place, err = o.Job.Lead(context.Background(), w)
	} else { // before this rank is bound to its cores, which children would inherit
		children, err = launch.Start(o.Program, o.Ranks, w)
		addresses = []string{w.Leader}
	}
	if err == nil {
		e, err = open(o)
	}
	if err != nil {
		return nil, errors.Join(err, l.Close(), children.Stop(nil))
	}
	e.serveAt(l, w.Secret, func() []string { return append(addresses[:len(addresses):len(addresses)], children.Addresses()...) })
	node := e.node
	e.leaving = append(e.leaving, func() error { return children.Stop(node.Suspects) })
	if err := children.Ready(); err != nil {
		return nil, errors.Join(err, e.Close())
	}
	return e, nil
}

// openFollower opens a rank of a fixed job other than rank 0. It takes the listener.
func openFollower(l net.Listener, w launch.Welcome) (*Engine, *transport.Node, error) {
	var s settings
	if err := json.Unmarshal(w.Config, &s); err != nil {
		return nil, nil, errors.Join(fault.New(fault.Corrupt, "rank 0 is another version of gqe: %w", err), l.Close())
	}
	e, err := open(Options{
		Device: s.Device, Threads: s.Threads, GPUMemory: s.GPUMemory, HostMemory: s.HostMemory, SpillLimit: s.SpillLimit,
		SpillDir: string(s.SpillDir), TablesOnHost: s.TablesOnHost, AlwaysSpill: s.AlwaysSpill, Bind: true, place: w.Place,
	})
	if err != nil {
		return nil, nil, errors.Join(err, l.Close())
	}
	return e, e.serveAt(l, w.Secret, nil), nil
}

func serveParent(ctx context.Context, w launch.Welcome, ready func(string)) error {
	l, err := listen("127.0.0.1")
	if err != nil {
		return err
	}
	e, _, err := openFollower(l, w)
	if err != nil {
		return err
	}
	told, stop := signals.NotifyContext(ctx, syscall.SIGTERM)
	defer stop()
	ready(l.Addr().String())
	<-told.Done()
	_ = e.node.Drain(ctx) // which does not wait if the parent has gone
	return e.Close()
}

// Follow serves as a rank other than 0 of a job that mpirun or srun started, until rank 0 ends.
func Follow(ctx context.Context, job *launch.Job) error {
	host, err := job.Host()
	if err != nil {
		return err
	}
	l, err := listen(host)
	if err != nil {
		return err
	}
	w, ready, err := job.Follow(ctx, l.Addr().String())
	if err != nil {
		return errors.Join(err, l.Close())
	}
	e, t, err := openFollower(l, w)
	if err = errors.Join(err, ready()); e == nil {
		return err
	}
	// A silent rank 0 may still be opening its GPU. It has ended only once its port is closed.
	for err == nil && ctx.Err() == nil {
		_, _ = t.Call(ctx, w.Leader, []byte(askToWait))
		probe, gone := new(net.Dialer).DialContext(ctx, "tcp", w.Leader)
		if gone != nil {
			break
		}
		err = probe.Close()
		pause(ctx)
	}
	return errors.Join(err, e.Close())
}

// JoinJob sets Job from the launcher's variables, if there are any. The ranks meet in folder.
func (o *Options) JoinJob(folder string) (err error) {
	if o.Job, err = launch.FindJob(os.Getenv); o.Job == nil {
		return err
	}
	if o.Job.Folder = folder; o.Job.Rank != 0 || o.Ranks > 1 {
		return fault.New(fault.Query, "this process is rank %d of a launched job; only rank 0 opens an engine, and it starts no others", o.Job.Rank)
	}
	return nil
}
