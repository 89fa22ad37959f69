//go:build cgo

package main

import (
	"context"
	"database/sql"
	"sync"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// resources is what an engine or a rank may use.
type resources struct {
	Device     string `json:"device"`
	Threads    int    `json:"threads"`
	GPUMemory  size   `json:"gpu_memory"`
	HostMemory size   `json:"host_memory"`
	SpillLimit size   `json:"spill_limit"`
	SpillDir   string `json:"spill_dir"`
}

// engineOptions is gqe.Options, or with Connect gqe.ConnectOptions.
type engineOptions struct {
	resources
	MaxQueries  int    `json:"max_queries"`
	Cache       bool   `json:"cache"`
	Ranks       int    `json:"ranks"`
	RankProgram string `json:"rank_program"`

	Connect  string `json:"connect"`
	Token    string `json:"token"`
	User     string `json:"user"`
	Password string `json:"password"`
	CAFile   string `json:"tls_ca"`
}

// size is a budget in bytes, from text such as "8GiB".
type size int64

func (s *size) UnmarshalText(text []byte) error {
	bytes, err := memory.ParseBytes(string(text))
	if *s = size(bytes); err == nil && bytes == 0 {
		return fault.New(fault.Query, "a budget must be above zero")
	}
	return err
}

type openedEngine struct {
	*gqe.Engine
	dropping sync.RWMutex // which each loan shares while it is freed

	mu      sync.Mutex
	notices []string // that no fetch has passed on yet
}

func openEngine(options string) (_ outcome, err error) {
	var o engineOptions
	if err := decode(options, &o); err != nil {
		return outcome{}, err
	}
	e := &openedEngine{}
	switch {
	case o.Connect != "":
		e.Engine, err = gqe.Connect(o.Connect, gqe.ConnectOptions{Token: o.Token, User: o.User, Password: o.Password, CAFile: o.CAFile})
	case o.Ranks > 1 && o.RankProgram == "": // the default is this process's program, which is not gqe
		err = fault.New(fault.Query, "ranks need rank_program, the path of the gqe command")
	default:
		e.Engine, err = gqe.Open(gqe.Options{
			Device: gqe.Device(o.Device), Threads: o.Threads, GPUMemory: int64(o.GPUMemory), HostMemory: int64(o.HostMemory),
			SpillLimit: int64(o.SpillLimit), SpillDir: o.SpillDir, MaxQueries: o.MaxQueries, Cache: o.Cache,
			Ranks: o.Ranks, RankProgram: o.RankProgram, Notice: e.notice,
		})
	}
	if err != nil {
		return outcome{}, err
	}
	return outcome{made: e}, nil
}

func (e *openedEngine) notice(message string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.notices = append(e.notices, message)
}

func (e *openedEngine) takeNotices() (notices []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	notices, e.notices = e.notices, nil
	return notices
}

func (e *openedEngine) free() { _ = e.Close() } // gqe_close is for those who want the error

// query is a running statement.
type query struct {
	engine *openedEngine
	cancel context.CancelFunc

	mu   sync.Mutex
	rows *gqe.Rows // nil once it is freed
}

func (e *openedEngine) query(ctx context.Context, substrait bool, text []byte, row *records) (_ outcome, err error) {
	ctx, cancel := context.WithCancel(ctx)
	q := &query{engine: e, cancel: cancel}
	if substrait {
		q.rows, err = e.QuerySubstrait(ctx, text)
	} else {
		q.rows, err = e.Query(ctx, string(text), argumentsOf(row)...)
	}
	if err != nil {
		cancel()
		return outcome{}, err
	}
	return outcome{made: q}, nil
}

func argumentsOf(row *records) (arguments []any) {
	if row == nil || len(row.batches) == 0 {
		return nil
	}
	for i, column := range row.batches[0].Columns() {
		arguments = append(arguments, sql.Named(row.schema.Field(i).Name, column))
	}
	return arguments
}

// fetched is the text of a fetch.
type fetched struct {
	Rows    int64      `json:"rows"`
	Notices []string   `json:"notices,omitempty"`
	Stats   *gqe.Stats `json:"stats,omitempty"`
}

func (q *query) fetch(ctx context.Context, rows int64) (outcome, error) {
	defer context.AfterFunc(ctx, q.cancel)()
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.rows == nil {
		return outcome{}, errClosed
	}
	r, said := &records{schema: q.rows.Schema()}, fetched{}
	for said.Rows < rows && said.Stats == nil {
		if q.rows.Next() {
			batch := q.rows.RecordBatch()
			batch.Retain()
			r.batches, said.Rows = append(r.batches, batch), said.Rows+batch.NumRows()
		} else if err := q.rows.Err(); err != nil {
			r.release()
			return outcome{}, err
		} else {
			said.Stats = new(q.rows.Stats())
		}
	}
	if err := r.replaceIntervals(); err != nil {
		return outcome{}, err
	}
	r.renameRepeats()
	said.Notices = q.engine.takeNotices()
	return outcome{&table{whole: r}, said}, nil
}

func (q *query) free() {
	q.cancel()
	q.mu.Lock()
	defer q.mu.Unlock()
	q.rows.Release()
	q.rows = nil
}
