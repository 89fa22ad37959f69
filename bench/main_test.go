package main

import (
	"io"
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/tpch"
)

func TestAnswersEqualDuckDBsUnderOtherParameters(t *testing.T) {
	defer tpch.ShareText()()
	for _, scramble := range []bool{false, true} {
		const seeds = 5
		var out strings.Builder
		o := options{tables: tpch.Options{Scale: 0.1, Threads: 2, Scramble: scramble}, device: "cpu", seeds: seeds}
		if err := run(t.Context(), o, &out, io.Discard); err != nil || strings.Count(out.String(), " ok\n") != 22*seeds {
			t.Errorf("scramble %t: %v\n%s", scramble, err, out.String())
		}
	}
}
