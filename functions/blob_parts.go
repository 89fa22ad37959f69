package functions

import "github.com/gqe/gqe/plan"

// This file has the functions that search a BLOB or take part of one.

var byteSlice = map3("byte_slice", "byte_slice.cuh", func(s string, start, count int64) string {
	size := int64(len(s))
	if start < 0 {
		start = max(start, -longestString) + size
	}
	start, count = min(start, size), min(max(count, 0), 2*longestString)
	return s[max(start, 0):min(max(start+count, 0), size)]
})

func init() {
	encodings.declare("bytes_contain", ownDoc("Whether the second BLOB occurs in the first."),
		takes(plan.Blob, plan.Blob).gives(plan.Bool).expands(func(e *plan.Expr) *plan.Expr {
			return versusZero(plan.OpGe, findEnd.of(bigint, e.Args[0], e.Args[1], num(0)))
		}))
	encodings.declare("byte_slice", ownDoc("The bytes from an offset, which counts from 0 or from -1 at the end, up to a length."),
		takes(plan.Blob, plan.Int64, plan.Int64).gives(plan.Blob).runs(byteSlice))
}
