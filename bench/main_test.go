package main

import (
	"io"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/tpch"
)

// mustAgree runs a comparison, which fails if any answer differs, and must give so many tables.
func mustAgree(t *testing.T, o options, tables int) {
	t.Helper()
	var out strings.Builder
	o.tables.Threads, o.devices = 2, deviceLists["cpu"]
	if err := run(t.Context(), o, &out, io.Discard); err != nil || strings.Count(out.String(), "| Total ") != tables {
		t.Errorf("%+v: %v\n%s", o, err, out.String())
	}
}

func TestAnswersEqualDuckDBsUnderOtherParameters(t *testing.T) {
	defer tpch.ShareText()()
	for _, scramble := range []bool{false, true} {
		mustAgree(t, options{tables: tpch.Options{Scale: 0.1, Scramble: scramble}, suites: []string{"tpch"}, seeds: 5}, 5)
	}
}

// Polars takes part if python3 has it.
func TestBothSuitesAgreeOnEveryEngine(t *testing.T) {
	mustAgree(t, options{tables: tpch.Options{Scale: 0.2}, suites: []string{"tpch", "mixed"}, seeds: 1, out: t.TempDir()}, 2)
}
