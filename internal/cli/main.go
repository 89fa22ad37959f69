package cli

import (
	"context"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	files "github.com/gqe/gqe/internal/destination"
)

// grace is how long an interrupted command has to stop by itself. It may be stuck reading or writing a pipe.
const grace = 500 * time.Millisecond

// extraGrace is the nanoseconds that a server adds, for its queries to finish.
var extraGrace atomic.Int64

// Main runs the command that os.Args names, and exits.
func Main() {
	// With a handler, a write to a closed pipe fails like any other instead of ending the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, func() {
		stop() // a second Ctrl-C ends the process at once
		time.Sleep(grace + time.Duration(extraGrace.Load()))
		files.Settle()
		// Standard error may be the pipe that is stuck.
		time.AfterFunc(grace/5, func() { os.Exit(exitInterrupted) })
		if isTerminal(os.Stderr) {
			_, _ = os.Stderr.WriteString(eraseLine)
		}
		os.Exit(exitCode(os.Stderr, nil, context.Canceled))
	})
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
