package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/limit"
	"github.com/gqe/gqe/sql/syntax"
)

// Shell runs SQL and dot commands.
type Shell struct {
	*Printer
	// Notices takes the times, and whatever else is no result.
	Notices io.Writer

	timed bool
	depth int // of the files being read
}

// errQuit unwinds from .quit.
var errQuit = errors.New("quit")

// ReadScript reads all of a text. Editors on Windows start a file with a byte order mark, and some write UTF-16.
func ReadScript(in io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), limit.Text+1))
	if err != nil {
		return "", fmt.Errorf("cannot read the SQL: %w", err)
	} else if len(text) > limit.Text {
		return "", syntax.ErrTooLong
	}
	return string(text), nil
}

// Run runs a script up to its end, its first error or .quit.
func (s *Shell) Run(ctx context.Context, script string) error {
	if err := s.run(ctx, script); !errors.Is(err, errQuit) {
		return err
	}
	return nil
}

func (s *Shell) run(ctx context.Context, script string) error {
	for _, p := range parts(script) {
		var err error
		if p.command {
			err = s.command(ctx, p.text)
		} else {
			err = s.Print(ctx, p.text, s.showTime)
			if e, ok := errors.AsType[*gqe.Error](err); ok && e.Line > 0 {
				e.Line += p.linesBefore
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Shell) showTime() {
	if !s.timed {
		return
	}
	where := map[string]string{"gpu": " on the GPU", "cpu": " on the CPU", "mixed": " on the GPU and the CPU"}[s.Last.Device]
	if s.Last.Ranks > 1 {
		where += fmt.Sprintf(", %d ranks", s.Last.Ranks)
	}
	_, _ = fmt.Fprintf(s.Notices, "Time: %.3f s%s\n", s.Last.Seconds, where) // there is nowhere to say that this failed
}

// part is one dot command, or all the SQL between two.
type part struct {
	text        string
	command     bool
	linesBefore int
}

// parts cuts a script at its dot commands, which are lines that start with a dot and are inside no statement.
func parts(script string) (all []part) {
	start, end, startLine, lines := 0, 0, 0, 0
	for line := range strings.Lines(script) {
		end, lines = end+len(line), lines+1
		if !strings.HasPrefix(strings.TrimSpace(line), ".") {
			continue
		}
		sql := script[start : end-len(line)]
		spans, finished := syntax.Split(sql)
		if !finished {
			continue
		}
		if len(spans) > 0 {
			all = append(all, part{text: sql, linesBefore: startLine})
		}
		all = append(all, part{text: strings.TrimSpace(line), command: true})
		start, startLine = end, lines
	}
	if spans, _ := syntax.Split(script[start:]); len(spans) > 0 {
		all = append(all, part{text: script[start:], linesBefore: startLine})
	}
	return all
}

// finished reports whether Enter should run text, and not start another line.
func finished(text string) bool {
	all := parts(text)
	if len(all) == 0 || all[len(all)-1].command {
		return true
	}
	_, done := syntax.Split(all[len(all)-1].text)
	return done
}
