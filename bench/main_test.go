package main

import (
	"io"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/tpch"
	"github.com/gqe/gqe/gpu/emulator"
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

func TestAGPUTakesPartWithItsCeilings(t *testing.T) {
	for name, query := range map[string]string{"tpch": "14", "mixed": "join-sparse"} {
		o := options{
			tables: tpch.Options{Scale: 0.01, Threads: 2}, suites: []string{name}, chosen: query, seeds: 1, runs: 1, python: "none",
			devices: deviceLists["all"], driver: emulator.ForTest(t), ceilings: true, out: t.TempDir(),
		}
		var out strings.Builder
		if err := run(t.Context(), o, &out, io.Discard); err != nil || !strings.Contains(out.String(), "| gqe, GPU | Its ceiling | gqe, CPU |") {
			t.Errorf("%s: %v\n%s", name, err, out.String())
		}
	}
}

// Polars takes part if python3 has it.
func TestBothSuitesAgreeOnEveryEngine(t *testing.T) {
	mustAgree(t, options{tables: tpch.Options{Scale: 0.2}, suites: []string{"tpch", "mixed"}, seeds: 1, out: t.TempDir()}, 2)
}
