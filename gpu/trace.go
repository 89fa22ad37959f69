package gpu

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/pipeline"
)

// tracer is a Driver that waits for each piece of work and writes a line about it: its milliseconds, those that the host
// spent since the line before, and what it was.
type tracer struct {
	cuda.Driver
	mu   sync.Mutex
	out  io.Writer
	last time.Time
}

func (t *tracer) time(what string, work func() error) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	started := time.Now()
	err := work()
	if err == nil {
		err = t.Synchronize()
	}
	_, _ = fmt.Fprintf(t.out, "%8.3f %8.3f %s\n", time.Since(started).Seconds()*1e3, min(started.Sub(t.last).Seconds()*1e3, 9999), what)
	t.last = time.Now()
	return err
}

func (t *tracer) Allocate(size int64) (addr uintptr, err error) {
	err = t.time(fmt.Sprintf("allocate %d", size), func() (err error) {
		addr, err = t.Driver.Allocate(size)
		return err
	})
	return addr, err
}

func (t *tracer) Fill(dst uintptr, value byte, size int64) error {
	return t.time(fmt.Sprintf("fill %d", size), func() error { return t.Driver.Fill(dst, value, size) })
}

func (t *tracer) Copy(dst, src uintptr, size int64) error {
	return t.time(fmt.Sprintf("copy %d", size), func() error { return t.Driver.Copy(dst, src, size) })
}

func (t *tracer) Launch(k cuda.Kernel, blocks, threads, sharedBytes int, params []byte) error {
	what := fmt.Sprintf("%s, %d blocks", k.Name(), blocks)
	return t.time(what, func() error { return t.Driver.Launch(k, blocks, threads, sharedBytes, params) })
}

// announce describes a program that is about to be launched. It accepts a nil tracer.
func (t *tracer) announce(p *pipeline.Program) {
	if t == nil {
		return
	}
	var text strings.Builder
	for i := range p.Steps {
		switch s := &p.Steps[i]; s.Op {
		case pipeline.Load:
			fmt.Fprintf(&text, " %s", s.Column.Storage)
		case pipeline.Gather:
			fmt.Fprintf(&text, " %s[%d]", s.Column.Storage, s.Column.Len)
		case pipeline.Keep:
			text.WriteString(" keep")
		case pipeline.Call:
			fmt.Fprintf(&text, " %s()", s.Kernel.Name)
		case pipeline.Contains:
			fmt.Fprintf(&text, " set(%d words, exact %t)", s.Set.Words, s.Set.Exact)
		case pipeline.Join:
			fmt.Fprintf(&text, " probe(%s, %d rows, unique %t)", s.Index.Layout, s.Index.Rows, s.Index.Unique)
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	_, _ = fmt.Fprintf(t.out, "%17s %s of %d rows into about %d:%s\n", "", p.Name, p.End-p.Begin, p.Rows, &text)
}
