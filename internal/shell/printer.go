package shell

import (
	"context"
	"errors"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/output"
)

// terminalRows is how many rows of a table a terminal gets by default.
const terminalRows = 40

// Printer runs statements and writes their results.
type Printer struct {
	// Last is what the latest statement did, and Statements counts those that succeeded.
	Last       gqe.Stats
	Statements int

	engine   *gqe.Engine
	out      io.Writer
	terminal *os.File
	options  output.Options
	results  int
}

// NewPrinter writes to out. terminal is where that leads, or nil if it is none; tables are abridged to fit it.
func NewPrinter(engine *gqe.Engine, out io.Writer, terminal *os.File, o output.Options) *Printer {
	p := &Printer{engine: engine, out: out, terminal: terminal, options: o}
	if terminal != nil {
		p.options.MaxRows = terminalRows
	}
	return p
}

// Print runs statements until one fails. done, if set, is called after each of the others.
func (p *Printer) Print(ctx context.Context, sql string, done func()) error {
	for rows, err := range p.engine.Script(ctx, sql) {
		if err == nil {
			err = p.Write(ctx, rows)
		}
		if err != nil {
			return err
		}
		if p.Last, p.Statements = rows.Stats(), p.Statements+1; done != nil {
			done()
		}
	}
	return nil
}

// Write writes one statement's result, if it has one.
func (p *Printer) Write(ctx context.Context, rows *gqe.Rows) error {
	if !rows.ReturnsRows() {
		rows.Next()
		return rows.Err()
	}
	if p.results++; p.results > 1 {
		switch p.options.Format {
		case output.Parquet, output.Feather:
			return errors.New("a Parquet or Feather file holds one result, but the SQL gives several; run one query at a time")
		case output.Table, output.Lines:
			if _, err := io.WriteString(p.out, "\n"); err != nil {
				return err
			}
		}
	}
	p.options.Width = p.width()
	return output.Write(ctx, p.out, rows, p.options)
}

// width is asked for each result, since the window may have changed. It is 0 if there is no terminal.
func (p *Printer) width() int {
	if p.terminal == nil {
		return 0
	}
	if width, _, err := term.GetSize(int(p.terminal.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}
