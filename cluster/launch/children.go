package launch

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/gqe/gqe/internal/fault"
)

const (
	// childVariable marks a process as a child. It takes its Welcome from standard input, and ends when that closes, which
	// happens however its parent dies.
	childVariable = "GQE_CHILD_RANK"
	// reportFile is the descriptor that a child answers on. Its standard output may have a host program's own words.
	reportFile = 3

	startPatience = 2 * time.Minute // creating eight CUDA contexts at once can be slow
	stopPatience  = 2 * time.Second
)

// report is a child's word that it is ready, or that it has ended.
type report struct {
	Address, Error string
	Kind           fault.Kind
}

func (r report) err(rank int) error {
	if r.Error == "" {
		return nil
	}
	return fault.New(max(r.Kind, fault.Query), "rank %d: %s", rank, r.Error)
}

// Children is the ranks from 1 up, as processes of this one.
type Children []*child

type child struct {
	process  *os.Process
	lifeline io.Closer
	reports  chan report
	ended    chan struct{}
	address  string
}

// Start starts so many ranks, less this one, and does not wait for them. program must call Child. The caller must Stop the
// children, even after an error.
func Start(program string, ranks int, w Welcome) (children Children, err error) {
	for rank := 1; rank < ranks; rank++ {
		w.Place = Place{rank, ranks}
		c, err := start(program, w)
		if err != nil {
			return children, fault.New(fault.Resource, "cannot start rank %d: %w; ask for fewer ranks", rank, err)
		}
		children = append(children, c)
	}
	return children, nil
}

func start(program string, w Welcome) (_ *child, err error) {
	in, out, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(program)
	cmd.Env, cmd.Stderr, cmd.ExtraFiles = append(os.Environ(), childVariable+"=1"), os.Stderr, []*os.File{out}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // so that Ctrl-C reaches only the coordinator, which stops the query
	lifeline, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err = errors.Join(err, out.Close()); err != nil {
		return nil, errors.Join(err, in.Close())
	}
	c := &child{process: cmd.Process, lifeline: lifeline, reports: make(chan report, 2), ended: make(chan struct{})}
	go func() {
		defer close(c.ended)
		decoder := json.NewDecoder(in)
		for range cap(c.reports) {
			if r := (report{}); decoder.Decode(&r) == nil {
				c.reports <- r
			}
		}
		close(c.reports)
		_, _ = in.Close(), cmd.Wait() // a child that dies is a lost rank, which a query reports
	}()
	_ = json.NewEncoder(lifeline).Encode(w) // Ready reports a child that is not there to read it
	return c, nil
}

// Ready waits until every child listens.
func (children Children) Ready() error {
	timeout := time.After(startPatience)
	for i, c := range children {
		select {
		case r, ok := <-c.reports:
			if !ok {
				return fault.New(fault.Resource, "rank %d ended as it started; any reason is on standard error", i+1)
			}
			if c.address = r.Address; r.Error != "" {
				return r.err(i + 1)
			}
		case <-timeout:
			return fault.New(fault.Resource, "rank %d did not start within %v; ask for fewer ranks", i+1, startPatience)
		}
	}
	return nil
}

// Addresses lists the children that still run, once they are Ready.
func (children Children) Addresses() (addresses []string) {
	for _, c := range children {
		select {
		case <-c.ended:
		default:
			addresses = append(addresses, c.address)
		}
	}
	return addresses
}

// Stop ends the children, by force if they linger or are lost, and gives the errors with which they closed. lost may be nil.
func (children Children) Stop(lost func(address string) bool) error {
	errs := make([]error, len(children))
	var stopping sync.WaitGroup
	for i, c := range children {
		stopping.Go(func() {
			_ = c.lifeline.Close() // it is closed already if the child has ended
			patience := stopPatience
			if lost != nil && lost(c.address) {
				patience = 0
			}
			defer time.AfterFunc(patience, func() { _ = c.process.Kill() }).Stop()
			for r := range c.reports {
				if c.address != "" { // a failure to start is Ready's to report, once
					errs[i] = r.err(i + 1)
				}
			}
			<-c.ended
		})
	}
	stopping.Wait()
	return errors.Join(errs...)
}

// Child returns at once unless Start started this process. Otherwise it calls serve, whose context ends with the parent, and
// then exits.
func Child(serve func(ctx context.Context, w Welcome, ready func(address string)) error) {
	if os.Getenv(childVariable) == "" {
		return
	}
	syscall.CloseOnExec(reportFile)
	reports := json.NewEncoder(os.NewFile(reportFile, "reports"))
	var w Welcome
	err := errors.Join(os.Unsetenv(childVariable), json.NewDecoder(os.Stdin).Decode(&w))
	if err == nil {
		ctx, orphaned := context.WithCancel(context.Background())
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			orphaned()
			time.Sleep(stopPatience)
			os.Exit(1)
		}()
		err = serve(ctx, w, func(address string) { _ = reports.Encode(report{Address: address}) }) // only an orphan's write fails
	}
	if err != nil {
		_ = reports.Encode(report{Error: err.Error(), Kind: fault.KindOf(err)})
		os.Exit(1)
	}
	os.Exit(0)
}
