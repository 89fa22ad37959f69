package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/gqe/gqe/internal/screen"
)

const (
	progressDelay   = 500 * time.Millisecond // work that is quicker shows no progress
	progressRefresh = 100 * time.Millisecond
	eraseLine       = "\r\x1b[K"
)

// progress keeps one line on a terminal that says what gqe is doing. Elsewhere it writes only notices.
// It is safe for concurrent use.
type progress struct {
	w io.Writer

	mu      sync.Mutex
	started time.Time
	timer   *time.Timer // nil once stopped, or if w is no terminal
	status  string
	quiet   time.Time // nothing is drawn until then
	visible bool
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// newProgress starts the clock. Call stop when the work is done.
func newProgress(w io.Writer) *progress {
	p := &progress{w: w}
	p.start()
	return p
}

// start sets the clock going from zero. It must have been stopped.
func (p *progress) start() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.started, p.status = time.Now(), ""; isTerminal(p.w) && os.Getenv("TERM") != "dumb" {
		p.timer = time.AfterFunc(progressDelay, p.draw)
	}
}

// report says how far one piece of work has come.
func (p *progress) report(what string, done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.status = ""; done < total {
		p.status = fmt.Sprintf("%s %d%%", screen.Line(what), 100*done/total)
	}
}

func (p *progress) draw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(progressRefresh)
	if time.Now().Before(p.quiet) {
		return
	}
	status := p.status
	if status == "" {
		status = "running"
	}
	// Wrapping is off meanwhile, since only one line can be erased.
	_, _ = fmt.Fprintf(p.w, "%s\x1b[?7l%.1f s  %s\x1b[?7h", eraseLine, time.Since(p.started).Seconds(), status)
	p.visible = true
}

// clear takes the line away for a while, so that something else can be printed.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.visible {
		_, _ = io.WriteString(p.w, eraseLine)
	}
	p.visible, p.quiet = false, time.Now().Add(progressDelay)
}

// stop takes the line away for good.
func (p *progress) stop() {
	p.mu.Lock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.mu.Unlock()
	p.clear()
}

// notice prints a line that stays.
func (p *progress) notice(message string) {
	p.clear()
	_, _ = fmt.Fprintln(p.w, "gqe:", screen.Lines(message))
}

// beside wraps d so that what is written to it does not land on the progress line. Even a pipe may end on the terminal.
func (p *progress) beside(d *destination) io.Writer {
	if d.hidden() {
		return d
	}
	return clearingWriter{p, d}
}

type clearingWriter struct {
	progress *progress
	w        io.Writer
}

func (c clearingWriter) Write(b []byte) (int, error) {
	c.progress.clear()
	return c.w.Write(b)
}
