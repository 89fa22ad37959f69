package sql_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/fault"
)

// FuzzBind checks that any text gives a well-formed plan, or an error that blames a place in the text.
func FuzzBind(f *testing.F) {
	for _, c := range slices.Concat(results, mistakes, refusals) {
		f.Add(strings.ReplaceAll(c[0], "§", ""))
	}
	files, _ := filepath.Glob("../testdata/sql/binder*.test")
	for _, name := range files {
		text, err := os.ReadFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for record := range strings.SplitSeq("\n"+string(text), "\n\n") {
			_, query, _ := strings.Cut("\n"+record, "\nquery")
			_, query, _ = strings.Cut(query, "\n")
			if query, _, ok := strings.Cut(query, "\n----"); ok {
				f.Add(query)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := bind(t.Context(), tables, text)
		if err != nil {
			e, ok := errors.AsType[*fault.Error](err)
			if !ok || e.Kind != fault.Query && e.Kind != fault.Unsupported || e.Pos < 1 || int(e.Pos) > len(text)+1 {
				t.Fatalf("%q: %#v: %v", text, e, err)
			}
			return
		}
		if q == nil {
			return // there is no statement
		}
		if len(q.Names) != len(q.Root.Columns()) {
			t.Fatalf("%q: %d names for %d columns", text, len(q.Names), len(q.Root.Columns()))
		}
		if err := verify(t.Context(), q); fault.KindOf(err) == fault.Internal {
			t.Fatalf("%q: %v", text, err)
		}
	})
}
