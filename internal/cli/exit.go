package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/screen"
)

// The exit codes, which scripts rely on.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitBug         = 70
	exitInterrupted = 130
)

// usageError is a mistake in the command line itself.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitCode tells the user how cmd ended, and picks the exit code.
func exitCode(stderr io.Writer, cmd *cobra.Command, err error) int {
	// A reader such as head closes the pipe when it has had enough.
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return exitDone
	}
	code, message := exitFailed, strings.TrimSpace(err.Error())
	if e, ok := errors.AsType[*gqe.Error](err); ok && e.Excerpt != "" {
		message += "\n  " + strings.ReplaceAll(e.Excerpt, "\n", "\n  ")
	}
	inner, _ := errors.AsType[*fault.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		code, message = exitInterrupted, "interrupted"
	case errors.As(err, new(usageError)):
		code, message = exitUsage, fmt.Sprintf("%s\nRun '%s --help' for usage.", message, cmd.CommandPath())
	case inner != nil && inner.Kind == fault.Internal:
		code, message = exitBug, message+"\nThis is a bug in gqe. Please report it, with what GQE_DEBUG=1 prints."
		if os.Getenv("GQE_DEBUG") != "" {
			message += "\n" + string(inner.Stack)
		}
	}
	_, _ = fmt.Fprintln(stderr, "gqe:", screen.Lines(message)) // there is nowhere else to say it
	return code
}
