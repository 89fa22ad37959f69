package main

// #include <stdlib.h>
// #include "gqe.h"
// void guard_faults(void);
import "C"

import (
	"bytes"
	"context"
	"encoding/json"
	"time"
	"unsafe"

	"github.com/gqe/gqe/internal/cli"
	"github.com/gqe/gqe/internal/fault"
)

// answer sets *text to what call says, and gives its status. A panic must not reach C, where it would end the process.
func answer(text **C.char, call func() (said any, done bool, err error)) C.int {
	said, done, err := func() (said any, done bool, err error) {
		defer fault.Recover(&err)
		return call()
	}()
	*text = nil
	status := C.int(C.GQE_DONE)
	if err != nil {
		said, status = failureOf(err), C.GQE_FAILED
	} else if !done {
		return C.GQE_PENDING
	}
	if said != nil {
		encoded, _ := json.Marshal(said) // plain strings and finite numbers
		*text = C.CString(string(encoded))
	}
	return status
}

func init() { C.guard_faults() } // to learn Go's handler

func launch(work func(context.Context) (outcome, error)) C.gqe_handle {
	C.guard_faults()
	return C.gqe_handle(keep(start(work)))
}

// with starts a job on the object of a handle, and the records of a table that its caller may free at once. Those of 0 are nil.
func with[T object](h, t C.gqe_handle, work func(context.Context, T, *records) (outcome, error)) C.gqe_handle {
	subject, err := find[T](handle(h))
	var r *records
	if err == nil && t != 0 {
		r, err = recordsOf(handle(t))
	}
	return launch(func(ctx context.Context) (outcome, error) {
		if err != nil {
			return outcome{}, err
		}
		defer r.release()
		return work(ctx, subject, r)
	})
}

func on[T object](h C.gqe_handle, work func(context.Context, T) (outcome, error)) C.gqe_handle {
	return with(h, 0, func(ctx context.Context, subject T, _ *records) (outcome, error) { return work(ctx, subject) })
}

//export gqe_wait
func gqe_wait(h C.gqe_handle, milliseconds C.int64_t, made *C.gqe_handle, text **C.char) C.int {
	return answer(text, func() (any, bool, error) {
		o, done, err := await(handle(h), time.Duration(milliseconds)*time.Millisecond)
		if err == nil && o.made != nil {
			*made = C.gqe_handle(keep(o.made))
		}
		return o.said, done, err
	})
}

// gqe_free_unforked is for gqe_free, in fork.c.
//
//export gqe_free_unforked
func gqe_free_unforked(h C.gqe_handle) { free(handle(h)) }

//export gqe_free_text
func gqe_free_text(text *C.char) { C.free(unsafe.Pointer(text)) }

//export gqe_table
func gqe_table() C.gqe_handle { return C.gqe_handle(keep(&table{})) }

//export gqe_table_read
func gqe_table_read(h C.gqe_handle, name *C.char, stream *C.struct_ArrowArrayStream, milliseconds C.int64_t, text **C.char) C.int {
	return answer(text, func() (any, bool, error) {
		t, err := find[*table](handle(h))
		if err != nil {
			return nil, false, err
		}
		done, err := t.read(foreignStream{unsafe.Pointer(stream)}, C.GoString(name), name != nil, time.Duration(milliseconds)*time.Millisecond)
		return nil, done, err
	})
}

//export gqe_table_export
func gqe_table_export(h C.gqe_handle, stream *C.struct_ArrowArrayStream, text **C.char) C.int {
	return answer(text, func() (any, bool, error) {
		r, err := recordsOf(handle(h))
		if err == nil {
			defer r.release()
			err = exportStream(r, unsafe.Pointer(stream))
		}
		return nil, true, err
	})
}

//export gqe_open
func gqe_open(options *C.char) C.gqe_handle {
	text := C.GoString(options)
	return launch(func(context.Context) (outcome, error) { return openEngine(text) })
}

//export gqe_close
func gqe_close(h C.gqe_handle) C.gqe_handle {
	return launch(func(context.Context) (outcome, error) {
		if c, err := find[closer](handle(h)); err == nil {
			return outcome{}, c.Close()
		}
		return outcome{}, nil
	})
}

//export gqe_register
func gqe_register(h C.gqe_handle, name *C.char, t C.gqe_handle) C.gqe_handle {
	as := C.GoString(name)
	return with(h, t, func(_ context.Context, e *openedEngine, r *records) (outcome, error) {
		return outcome{}, e.RegisterRecords(as, r.schema, r.batches...)
	})
}

//export gqe_lend
func gqe_lend(h C.gqe_handle, name *C.char, t C.gqe_handle) C.gqe_handle {
	as := C.GoString(name)
	return with(h, t, func(_ context.Context, e *openedEngine, r *records) (outcome, error) { return e.lend(as, r) })
}

//export gqe_register_files
func gqe_register_files(h C.gqe_handle, name, paths *C.char) C.gqe_handle {
	as, text := C.GoString(name), C.GoString(paths)
	return on(h, func(ctx context.Context, e *openedEngine) (outcome, error) {
		var list []string
		if err := decode(text, &list); err != nil {
			return outcome{}, err
		}
		return outcome{}, e.RegisterFiles(ctx, as, list...)
	})
}

//export gqe_query
func gqe_query(h C.gqe_handle, language C.int, text *C.char, length C.int64_t, arguments C.gqe_handle) C.gqe_handle {
	own := bytes.Clone(unsafe.Slice((*byte)(unsafe.Pointer(text)), length))
	return with(h, arguments, func(ctx context.Context, e *openedEngine, row *records) (outcome, error) {
		return e.query(ctx, language == C.GQE_SUBSTRAIT, own, row)
	})
}

//export gqe_fetch
func gqe_fetch(h C.gqe_handle, rows C.int64_t) C.gqe_handle {
	return on(h, func(ctx context.Context, q *query) (outcome, error) { return q.fetch(ctx, int64(rows)) })
}

//export gqe_rank
func gqe_rank(options *C.char) C.gqe_handle {
	text := C.GoString(options)
	return launch(func(context.Context) (outcome, error) { return openRank(text) })
}

//export gqe_join
func gqe_join(h C.gqe_handle, addresses *C.char) C.gqe_handle {
	text := C.GoString(addresses)
	return on(h, func(_ context.Context, r *rank) (outcome, error) { return outcome{}, r.join(text) })
}

//export gqe_shuffle
func gqe_shuffle(h C.gqe_handle, routing *C.char, t C.gqe_handle) C.gqe_handle {
	text := C.GoString(routing)
	return with(h, t, func(ctx context.Context, r *rank, like *records) (outcome, error) { return r.shuffle(ctx, text, like) })
}

//export gqe_insert
func gqe_insert(h, t C.gqe_handle) C.gqe_handle {
	return with(h, t, func(ctx context.Context, s *shuffle, r *records) (outcome, error) { return outcome{}, s.insert(ctx, r) })
}

//export gqe_extract
func gqe_extract(h C.gqe_handle, rows C.int64_t) C.gqe_handle {
	return on(h, func(ctx context.Context, s *shuffle) (outcome, error) { return s.extract(ctx, int64(rows)) })
}

// gqe_main leaves the caller's thread idle: a goroutine that is bound to it could be woken only by way of the kernel.
//
//export gqe_main
func gqe_main() {
	go cli.Main()
	select {}
}
