//go:build cgo

package main

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/fault"
)

// freePatience keeps Ctrl-C prompt when a query is in a step that cannot be cut short, such as compiling a kernel.
const freePatience = 500 * time.Millisecond

// handle is never used twice, so a stale one is an error and not another's object.
type handle uint64

// object is what a handle stands for.
type object interface{ free() }

type closer interface {
	object
	Close() error
}

var (
	objects    sync.Map
	lastHandle atomic.Uint64
)

func keep(o object) handle {
	h := handle(lastHandle.Add(1))
	objects.Store(h, o)
	return h
}

var errClosed = fault.New(fault.Query, "it was used after it was closed")

func find[T object](h handle) (T, error) {
	o, _ := objects.Load(h)
	found, ok := o.(T)
	if !ok {
		return found, errClosed
	}
	return found, nil
}

func free(h handle) {
	o, ok := objects.LoadAndDelete(h)
	if !ok {
		return
	}
	start(func(context.Context) (outcome, error) {
		o.(object).free()
		return outcome{}, nil
	}).wait(freePatience)
}

// outcome is what a job came to.
type outcome struct {
	made object
	said any // for JSON
}

// job is work on a goroutine of its own.
type job struct {
	cancel  context.CancelFunc
	done    chan struct{}
	outcome outcome
	err     error
}

// start runs work, whose context ends only if the job is freed before anyone has its outcome.
func start(work func(context.Context) (outcome, error)) *job {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{cancel: cancel, done: make(chan struct{})}
	go func() {
		defer close(j.done)
		defer fault.Recover(&j.err)
		j.outcome, j.err = work(ctx)
	}()
	return j
}

func (j *job) wait(patience time.Duration) bool {
	select {
	case <-j.done:
		return true
	case <-time.After(patience):
		return false
	}
}

func (j *job) free() {
	j.cancel()
	if <-j.done; j.outcome.made != nil {
		j.outcome.made.free()
	}
}

// await gives a job's outcome to one caller.
func await(h handle, patience time.Duration) (_ outcome, done bool, _ error) {
	j, err := find[*job](h)
	if err != nil || !j.wait(patience) {
		return outcome{}, false, err
	}
	if _, ours := objects.LoadAndDelete(h); !ours {
		return outcome{}, false, errClosed
	}
	return j.outcome, true, j.err
}

func decode(text string, into any) error {
	d := json.NewDecoder(strings.NewReader(text))
	d.DisallowUnknownFields()
	if err := d.Decode(into); err != nil {
		return fault.New(fault.Query, "bad options: %w", err)
	}
	return nil
}

// failure is an error as JSON.
type failure struct {
	Kind    gqe.ErrorKind `json:"kind"`
	Message string        `json:"message"`
	Line    int           `json:"line,omitempty"`
	Column  int           `json:"column,omitempty"`
	Excerpt string        `json:"excerpt,omitempty"`
	Stack   string        `json:"stack,omitempty"`
}

var kinds = [...]gqe.ErrorKind{
	fault.Query: gqe.KindQuery, fault.Unsupported: gqe.KindUnsupported, fault.Resource: gqe.KindResource,
	fault.Transient: gqe.KindTransient, fault.Corrupt: gqe.KindCorrupt, fault.Internal: gqe.KindInternal,
}

func failureOf(err error) failure {
	if e, ok := errors.AsType[*gqe.Error](err); ok {
		return failure{e.Kind, e.Message, e.Line, e.Column, e.Excerpt, e.Stack}
	}
	if e, ok := errors.AsType[*fault.Error](err); ok {
		return failure{Kind: kinds[e.Kind], Message: err.Error(), Stack: string(e.Stack)}
	}
	return failure{Kind: gqe.KindQuery, Message: err.Error()}
}
