package sqltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/gqe/gqe/internal/sqltest/querygen"
)

// duckDBPatience is how long DuckDB may take over a query before it is taken to hang.
const duckDBPatience = 30 * time.Second

// duckDB asks testdata/oracle.py, in a process that it starts again if DuckDB crashes or hangs.
type duckDB struct {
	process *exec.Cmd
	ask     *json.Encoder
	hear    *json.Decoder
	// These are what a new process must be given.
	tables   []*querygen.Table
	timeZone string
}

// idleDuckDBs saves starting Python for each seed.
var idleDuckDBs struct {
	sync.Mutex
	all []*duckDB
}

func borrowDuckDB() *duckDB {
	idleDuckDBs.Lock()
	defer idleDuckDBs.Unlock()
	last := len(idleDuckDBs.all) - 1
	if last < 0 {
		return &duckDB{}
	}
	d := idleDuckDBs.all[last]
	idleDuckDBs.all = idleDuckDBs.all[:last]
	return d
}

func (d *duckDB) giveBack() {
	idleDuckDBs.Lock()
	defer idleDuckDBs.Unlock()
	idleDuckDBs.all = append(idleDuckDBs.all, d)
}

func stopDuckDBs() {
	for _, d := range idleDuckDBs.all {
		d.stop()
	}
	idleDuckDBs.all = nil
}

func (d *duckDB) start() error {
	// A compiled test is run from the root of the repository.
	root := "."
	if _, err := os.Stat("go.mod"); err != nil {
		root = "../.."
	}
	process := exec.Command(filepath.Join(root, ".tools/python/bin/python"), filepath.Join(root, "testdata/oracle.py"))
	process.Stderr = os.Stderr
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr, process.Start()); err != nil {
		return fmt.Errorf("%w; make lint-python installs DuckDB", err)
	}
	d.process, d.ask, d.hear = process, json.NewEncoder(in), json.NewDecoder(out)
	return nil
}

func (d *duckDB) stop() {
	if d.process != nil {
		_ = d.process.Process.Kill() // it may have died
		_ = d.process.Wait()         // which reports that
		d.process = nil
	}
}

func (d *duckDB) load(tables []*querygen.Table) error {
	if d.tables = tables; d.process == nil {
		if err := d.start(); err != nil {
			return err
		}
	}
	if _, err := d.exchange("set TimeZone = '" + d.timeZone + "'"); err != nil {
		return err
	}
	for _, t := range tables {
		if _, err := d.exchange(fmt.Sprintf("create or replace table %s as %s", t.Name, t.SQL())); err != nil {
			return fmt.Errorf("DuckDB cannot make %s: %w", t.Name, err)
		}
	}
	return nil
}

func (d *duckDB) answer(sql string) (*answer, error) {
	if d.process == nil {
		if err := d.load(d.tables); err != nil {
			return nil, err
		}
	}
	return d.exchange(sql)
}

func (d *duckDB) exchange(sql string) (*answer, error) {
	process := d.process.Process
	defer time.AfterFunc(duckDBPatience, func() { _ = process.Kill() }).Stop()
	var reply struct {
		answer
		Error  string
		Broken bool
	}
	if err := errors.Join(d.ask.Encode(sql), d.hear.Decode(&reply)); err != nil {
		reply.Error, reply.Broken = "DuckDB crashed or hung: "+err.Error(), true
	}
	if reply.Broken {
		d.stop()
	}
	if reply.Error != "" {
		return nil, errors.New(reply.Error)
	}
	return &reply.answer, nil
}

// unoptimized is DuckDB's answer without its optimizer.
func (d *duckDB) unoptimized(sql string) (*answer, error) {
	if _, err := d.answer("pragma disable_optimizer"); err != nil {
		return nil, err
	}
	a, err := d.answer(sql)
	_, restoring := d.answer("pragma enable_optimizer")
	return a, errors.Join(err, restoring)
}
