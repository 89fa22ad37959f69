// Package figures holds the times that engines took for the same queries, and writes them as JSON, tables and charts. It owns no
// buffers and keeps no state.
package figures

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gqe/gqe/plan/explain"
)

// Comparison is one suite on several engines, which all have the same queries in the same order.
type Comparison struct {
	Title   string   `json:"title"`
	Machine string   `json:"machine"`
	Runs    int      `json:"runs"` // the warm passes
	Engines []Engine `json:"engines"`
}

// Engine is one engine's part of a Comparison.
type Engine struct {
	Name    string  `json:"name"`
	Detail  string  `json:"detail"` // its version, its hardware, and whatever else a reader must know
	Queries []Query `json:"queries"`
}

// Query is one engine's times for one query. It reads those of gqe bench too.
type Query struct {
	Name       string           `json:"name"`
	Seconds    float64          `json:"seconds"` // the median of the warm passes
	CPUSeconds float64          `json:"cpu_seconds,omitempty"`
	All        []float64        `json:"all_seconds,omitempty"`
	Error      string           `json:"error,omitempty"` // why it failed, or how its answer was wrong
	Profile    *explain.Profile `json:"time,omitempty"`
}

// total is the sum of the queries' times, or 0 if any has none.
func (e Engine) total() (seconds float64) {
	for _, q := range e.Queries {
		if q.Error != "" {
			return 0
		}
		seconds += q.Seconds
	}
	return seconds
}

func (e Engine) isGQE() bool { return strings.HasPrefix(e.Name, "gqe") }

// baseline is the first of the peers, or nil.
func (c Comparison) baseline() *Engine {
	if i := slices.IndexFunc(c.Engines, func(e Engine) bool { return !e.isGQE() }); i >= 0 {
		return &c.Engines[i]
	}
	return nil
}

var separators = regexp.MustCompile(`[^a-z0-9.]+`)

// Slug is the title as a file's name.
func (c Comparison) Slug() string {
	return strings.Trim(separators.ReplaceAllString(strings.ToLower(c.Title), "-"), "-.")
}

// Failures is an error if any engine failed at a query.
func Failures(all []Comparison) (err error) {
	for _, c := range all {
		for _, e := range c.Engines {
			for _, q := range e.Queries {
				if q.Error != "" {
					err = errors.Join(err, fmt.Errorf("%s, %s on %s: %s", c.Title, q.Name, e.Name, q.Error))
				}
			}
		}
	}
	return err
}

// Read joins files that Save wrote. An argument NAME=FILE names the JSON of gqe bench instead, which joins the comparison before it
// as one more engine.
func Read(arguments []string) (all []Comparison, _ error) {
	for _, argument := range arguments {
		var err error
		if name, path, named := strings.Cut(argument, "="); !named {
			var some []Comparison
			if err = readJSON(argument, &some); err == nil && len(some) == 0 {
				err = errors.New("it has no results")
			}
			all = append(all, some...)
		} else if len(all) == 0 {
			err = errors.New("put it after the results that it belongs to")
		} else {
			err = all[len(all)-1].add(name, path)
		}
		if err == nil && slices.ContainsFunc(all, Comparison.ragged) {
			err = errors.New("the engines of a comparison must have the same queries, and at least one")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", argument, err)
		}
	}
	return all, nil
}

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err = json.Unmarshal(text, into); errors.As(err, new(*json.UnmarshalTypeError)) {
		return errors.New("it is another kind of JSON; give a results.json, or NAME=FILE for the --json of a gqe bench")
	}
	return err
}

func (c *Comparison) add(name, path string) error {
	var report struct {
		Hardware string
		Queries  []struct {
			Query
			Check string
		}
	}
	if err := readJSON(path, &report); err != nil {
		return err
	}
	e := Engine{Name: name, Detail: report.Hardware + ", measured separately"}
	for _, q := range report.Queries {
		if q.Check != "ok" && q.Error == "" {
			q.Error = "its answer was " + q.Check
		}
		e.Queries = append(e.Queries, q.Query)
	}
	at := slices.IndexFunc(c.Engines, func(e Engine) bool { return !e.isGQE() })
	if at < 0 {
		at = len(c.Engines)
	}
	c.Engines = slices.Insert(c.Engines, at, e)
	return nil
}

func (c Comparison) ragged() bool {
	return len(c.Engines) == 0 || slices.ContainsFunc(c.Engines, func(e Engine) bool {
		return len(e.Queries) == 0 || !slices.EqualFunc(e.Queries, c.Engines[0].Queries, func(a, b Query) bool { return a.Name == b.Name })
	})
}

// Save writes results.json, results.md, a chart of each comparison's queries, and headline.svg with the totals of all.
func Save(dir string, all []Comparison) error {
	text, err := json.Marshal(all)
	if err != nil {
		return err
	}
	files := map[string]string{"results.json": string(text) + "\n", "results.md": Tables(all, false), "headline.svg": headline(all)}
	for _, c := range all {
		name := c.Slug()
		for n := 2; files[name+".svg"] != ""; n++ {
			name = fmt.Sprintf("%s-%d", c.Slug(), n)
		}
		files[name+".svg"] = c.chart()
	}
	err = os.MkdirAll(dir, 0o777)
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return err
}
