package shell

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"time"

	"github.com/reeflective/readline"
	"golang.org/x/term"

	"github.com/gqe/gqe/internal/screen"
)

// listingTime is how long Tab waits for the names of tables, which a busy server may be slow to give.
const listingTime = 3 * time.Second

// Console is what an interactive shell needs of its command.
type Console struct {
	// History is the file of earlier entries, or empty for none.
	History string
	// Begin is called as an entry starts to run, and End with how it ended.
	Begin func()
	End   func(error)
}

// Interact runs entries from the process's terminal until the user leaves. From then on Ctrl-C no longer ends the process.
func (s *Shell) Interact(ctx context.Context, c Console) error {
	signal.Ignore(os.Interrupt) // which takes it from those who asked for it earlier
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	state, err := term.GetState(int(os.Stdin.Fd()))
	if err != nil {
		return err
	}
	// SIGTERM ends the process while the editor waits for a key.
	defer context.AfterFunc(ctx, func() { _ = term.Restore(int(os.Stdin.Fd()), state) })()

	var tables func() []table
	h, read := openHistory(c.History), s.plainReader()
	if s.terminal != nil && os.Getenv("TERM") != "dumb" {
		read = newEditor(h, func() []table { return tables() }, s.width).read
	}
	s.timed, s.options.Advice = true, "see .maxrows and .mode line"
	_, _ = fmt.Fprintln(s.Notices, "A semicolon ends a statement, .help lists the commands, and Ctrl-D leaves.")
	for ctx.Err() == nil {
		if h.failed != nil {
			_, _ = fmt.Fprintf(s.Notices, "gqe: history is not saved: %s; set GQE_HISTORY to another file\n", screen.Line(h.failed.Error()))
			h.failed = nil
		}
		tables = sync.OnceValue(func() []table {
			ctx, cancel := context.WithTimeout(ctx, listingTime)
			defer cancel()
			found, _ := listTables(ctx, s.engine) // without them, Tab still has keywords
			return found
		})
		entry, err := read()
		switch {
		case errors.Is(err, readline.ErrInterrupt):
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("cannot read the terminal: %w", err)
		case s.enter(ctx, entry, c):
			return nil
		}
	}
	return ctx.Err()
}

// enter runs one entry, which Ctrl-C stops.
func (s *Shell) enter(ctx context.Context, entry string, c Console) (quit bool) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	if s.terminal != nil {
		s.results = 0 // the prompt sets results apart
	}
	c.Begin()
	err := s.run(ctx, entry)
	if quit = errors.Is(err, errQuit); quit {
		err = nil
	} else if err != nil && ctx.Err() != nil {
		err = context.Canceled
	}
	c.End(err)
	return quit
}

// plainReader is for a terminal that cannot be drawn on, or when the output goes elsewhere. The terminal edits each line.
func (s *Shell) plainReader() func() (string, error) {
	in := bufio.NewReader(os.Stdin)
	return func() (entry string, _ error) {
		for shown := prompt; ; shown = nextPrompt {
			_, _ = io.WriteString(s.Notices, shown)
			ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
			line, err := in.ReadString('\n')
			if ctx.Err() != nil { // the terminal dropped only the line that was being typed
				entry = ""
			}
			stop()
			if entry += line; err != nil || finished(entry) {
				return entry, err
			}
		}
	}
}
