package files_test

import (
	"strings"
	"testing"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/fault"
)

func FuzzCSV(f *testing.F) {
	fuzz(f, "t.csv", "a,b\n1,\"x\"\"\"\r\n", "T\n\na;b\n1,5;31.01.2024\n2.000,1;1.1.2024\n", "'a', 'b'\n1e5, 2024-01-01T00:00+01\nTotal,\n",
		"sep=|\na|\"\\\"\"|\n", "a,b\n,kg\n($1.5),2 kg\n7-,\u22121\n", "\xff\xfea\x00", strings.Repeat("-1.5\t31 Jan 24 9:05 PM\t\"a\nb\"\n", 300))
}

func FuzzJSON(f *testing.F) {
	fuzz(f, "t.json", `{"a":1,"b":[{"c":"2024-01-01"},null]}`+"\n"+`{"a":1e5,"b":[]}`, `[{"a":"\u00e9"}, {"":{"a":true}}]`, "1 2.5 null")
}

// fuzz checks that a file which opens also reads, and the same however it is stored.
func fuzz(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, lenient bool) {
		x := start(t)
		o := reading.Options{PadRows: lenient, IgnoreErrors: lenient, KeepEmptyRows: lenient}
		got, err := x.read(o, x.put(name, text))
		if kind := fault.KindOf(err); err == nil && !strings.HasPrefix(text, "\x1f\x8b") {
			if again, err := x.read(o, x.put(name+".gz", gzipped(text))); err != nil || again != got {
				t.Fatalf("compressed, it gives %q and %v, want %q", again, err, got)
			}
		} else if err != nil && (kind == 0 || kind == fault.Internal || kind == fault.Transient) {
			t.Fatal(err)
		}
	})
}
