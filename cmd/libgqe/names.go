//go:build cgo

package main

import (
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// renameRepeats turns a second column "a" into "a_1", since Polars refuses a frame that has a name twice. It changes a
// query's records, which need no releasing.
func (r *records) renameRepeats() {
	fields, taken := r.schema.Fields(), map[string]bool{}
	for _, f := range fields {
		taken[f.Name] = false
	}
	if len(taken) == len(fields) {
		return
	}
	for i, f := range fields {
		for n, clash := 1, taken[f.Name]; clash; n++ {
			fields[i].Name = fmt.Sprintf("%s_%d", f.Name, n)
			_, clash = taken[fields[i].Name]
		}
		taken[fields[i].Name] = true
	}
	r.schema = arrow.NewSchema(fields, nil)
	for i, b := range r.batches {
		r.batches[i] = array.NewRecordBatch(r.schema, b.Columns(), b.NumRows())
	}
}
