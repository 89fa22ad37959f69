package shuffling

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/gqe/gqe/internal/fault"
)

// Each limit has its own processes. A worker reads an order on its standard input and answers with its address; reads the
// addresses of all; and then writes a line as each run starts, and its account at the end. It stops when its input closes,
// so none outlives the parent.

type order struct {
	Options
	Number int
	Limit  int64
	Secret string
}

type line struct {
	Address  string   `json:",omitempty"`
	Starting *[2]int  `json:",omitempty"` // the run, and how many there are
	Account  *account `json:",omitempty"`
	Error    string   `json:",omitempty"`
	Kind     fault.Kind
	Caused   bool // the error only follows from another rank's
}

// account is what a worker measured.
type account struct {
	Report Report // without limits
	Result Result // only what all runs have in common
	Runs   []measurement
}

type worker struct {
	cmd    *exec.Cmd
	orders io.WriteCloser
	lines  *json.Decoder
	stderr bytes.Buffer
	last   line
}

func startWorker(ctx context.Context, command []string) (w *worker, err error) {
	w = &worker{cmd: exec.CommandContext(ctx, command[0], command[1:]...)} //nolint:gosec // this program itself
	w.cmd.Stderr, w.cmd.WaitDelay = &w.stderr, time.Second
	if w.orders, err = w.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := w.cmd.StdoutPipe()
	if err == nil {
		w.lines, err = json.NewDecoder(out), w.cmd.Start()
	}
	return w, err
}

// tell leaves it to hear to report a worker that has ended.
func (w *worker) tell(v any) { _ = json.NewEncoder(w.orders).Encode(v) }

// hear reads up to the next line that is not about progress.
func (w *worker) hear(starting func(run, runs int)) {
	for {
		if w.last = (line{}); w.lines.Decode(&w.last) != nil {
			_ = w.orders.Close()
			err := w.cmd.Wait()
			w.last = line{Kind: fault.Transient, Error: strings.TrimSpace(fmt.Sprintf("its process ended (%v) %s", err, &w.stderr))}
		}
		if w.last.Starting == nil {
			return
		}
		starting(w.last.Starting[0], w.last.Starting[1])
	}
}

// hearAll reports a cause, rather than the failures that this caused elsewhere.
func hearAll(ctx context.Context, workers []*worker, starting func(run, runs int)) (err error) {
	for number, w := range workers {
		if w.hear(starting); w.last.Error != "" && (err == nil || !w.last.Caused) {
			if err = fault.New(max(w.last.Kind, fault.Query), "rank %d: %s", number, w.last.Error); !w.last.Caused {
				break
			}
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// runProcesses is machine.runLimit with a process for each rank. It also says on what they ran.
func runProcesses(ctx context.Context, o Options, report *Report, limit int64, starting func(run, runs int)) (Result, error) {
	var workers []*worker
	living, kill := context.WithCancel(ctx)
	defer func() {
		kill()
		for _, w := range workers {
			_ = w.cmd.Wait() // it has said all that matters
		}
	}()
	secret := rand.Text()
	for number := range o.Ranks {
		w, err := startWorker(living, o.Worker)
		if err != nil {
			return Result{}, fault.New(fault.Resource, "cannot start rank %d: %w", number, err)
		}
		workers = append(workers, w)
		w.tell(order{o, number, limit, secret})
	}
	if err := hearAll(ctx, workers, starting); err != nil {
		return Result{}, err
	}
	var addresses []string
	for _, w := range workers {
		addresses = append(addresses, w.last.Address)
	}
	for _, w := range workers {
		w.tell(addresses)
	}
	if err := hearAll(ctx, workers, starting); err != nil {
		return Result{}, err
	}
	runs, first := make([][]measurement, o.Runs), workers[0].last.Account
	for _, w := range workers {
		for run, m := range w.last.Account.Runs {
			runs[run] = append(runs[run], m)
		}
	}
	report.Device, report.Hardware = first.Report.Device, first.Report.Hardware
	return o.median(first.Result, runs), nil
}
