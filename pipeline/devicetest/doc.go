// Package devicetest checks that a pipeline.Device keeps its contract. It is for tests only.
//
// It makes random columns, indexes, sets, programs and sorts from a seed, and compares the device's answers with those of
// a plain interpreter that takes one row at a time. Each case frees what it allocates, and fails if the device does not.
// Cases run one after another, and nothing else may use the pools meanwhile.
package devicetest
