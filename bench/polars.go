package main

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/gqe/gqe/bench/figures"
	"github.com/gqe/gqe/internal/bench/workload"
)

//go:embed frames/*.py
var frames embed.FS

// polars is a Python that runs frames/serve.py, with which it exchanges lines of JSON.
type polars struct {
	cmd     *exec.Cmd
	orders  io.WriteCloser
	replies *json.Decoder
	stderr  bytes.Buffer
	scripts string
	answers string
	detail  string
}

func hasPolars(ctx context.Context, python string) bool {
	return exec.CommandContext(ctx, python, "-c", "import polars").Run() == nil
}

// startPolars loads the columns that the queries name from the Parquet files in dir.
func startPolars(ctx context.Context, o options, suite, dir, answers string, queries []workload.Query) (_ *polars, err error) {
	p := &polars{answers: answers}
	if p.scripts, err = os.MkdirTemp("", "gqe-frames-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = p.Close() // the first error says more
		}
	}()
	if err := os.CopyFS(p.scripts, frames); err != nil {
		return nil, err
	}
	p.cmd = exec.CommandContext(ctx, o.python, "-m", "frames.serve") //nolint:gosec // the user names it
	path := strings.Join(append([]string{p.scripts}, filepath.SplitList(os.Getenv("PYTHONPATH"))...), string(filepath.ListSeparator))
	p.cmd.Env, p.cmd.Stderr = append(os.Environ(), "PYTHONPATH="+path, "POLARS_MAX_THREADS="+strconv.Itoa(o.tables.Threads)), &p.stderr
	if p.orders, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	out, err := p.cmd.StdoutPipe()
	if err == nil {
		p.replies, err = json.NewDecoder(out), p.cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, q := range queries {
		text.WriteString(q.SQL)
	}
	var loaded struct{ Version string }
	err = p.ask(map[string]any{"suite": suite, "folder": dir, "text": text.String()}, &loaded)
	p.detail = fmt.Sprintf("%s, %d threads, streaming engine over frames in memory, floats for decimals", loaded.Version, o.tables.Threads)
	return p, err
}

func (p *polars) ask(order, reply any) error {
	err := json.NewEncoder(p.orders).Encode(order)
	if err == nil {
		err = p.replies.Decode(reply)
	}
	if err != nil {
		_ = p.orders.Close()
		_ = p.cmd.Wait() // after which stderr is whole
		lines := strings.Split(strings.TrimSpace(p.stderr.String()), "\n")
		return fmt.Errorf("the Python that runs Polars ended (%s): %s", p.cmd.ProcessState, lines[len(lines)-1])
	}
	return nil
}

func (p *polars) describe() figures.Engine { return figures.Engine{Name: "Polars", Detail: p.detail} }

func (p *polars) run(_ context.Context, q workload.Query) (timing, error) {
	var reply struct {
		timing
		Error string
	}
	err := p.ask(map[string]any{"name": q.Name, "answer": q.AnswerFile(p.answers), "sorted_by": q.SortedBy}, &reply)
	if err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return reply.timing, err
}

func (p *polars) Close() (err error) {
	if p.cmd != nil && p.cmd.Process != nil && p.cmd.ProcessState == nil {
		err = errors.Join(p.orders.Close(), p.cmd.Wait())
	}
	return errors.Join(err, os.RemoveAll(p.scripts))
}
