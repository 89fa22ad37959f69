package sqltest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gqe/gqe/internal/engine"
)

// The suite is worth only as much as the runner's power to fail, which is what these tests try.

func fileOf(t *testing.T, text string) (*file, error) {
	path := filepath.Join(t.TempDir(), "a.test")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return readFile(path)
}

func TestWrongAnswersAreCaught(t *testing.T) {
	e := openEngine(t, engine.Options{Device: engine.CPU})
	const floats = "select * from (values (1.0::double, 'a | b'), (0.9999999999999::double, 'c'))\n----\nDOUBLE | VARCHAR\n"
	for text, right := range map[string]bool{
		"query\nselect 1\n----\nINTEGER\n1":                                        true,
		"query\nselect 1\n----\nBIGINT\n1":                                         false,
		"query\nselect 1\n----\nINTEGER":                                           false,
		"query\nselect 1\n----\nINTEGER\n1\n1":                                     false,
		"query names\nselect 1 as a\n----\nb\nINTEGER\n1":                          false,
		"query notypes\nselect 'NULL'\n----\nNULL":                                 false,
		"query notypes\nselect 1.000000000001\n----\n1.000000000002":               false,
		"query notypes\nselect 1::double\n----\n1.00000001":                        false,
		"query notypes\nselect 1e308\n----\ninf":                                   false,
		"query notypes\nfrom range(2)\n----\n1\n0":                                 false,
		"query rowsort\n" + floats + "0.9999999999999 | \"a | b\"\n1.0 | \"c\"":    true,
		"query rowsort\n" + floats + "0.9999999999999 | \"a | c\"\n1.0 | \"c\"":    false,
		"query rowsort\n" + floats + "1.0 | \"c\"\n1.0 | \"c\"":                    false,
		"query I\nselect 1\n----\n1 values hashing to " + md5OfOne:                 true,
		"query I\nselect 2\n----\n1 values hashing to " + md5OfOne:                 false,
		"query notypes\nselect 2\n----\n1 rows hashing to " + md5OfOne:             false,
		"query RIT valuesort\nselect 2 / 3, 7 / 2, ''\n----\n(empty)\n0.667\n3":    true,
		"statement ok\nselect nope":                                                false,
		"statement error\nselect 1":                                                false,
		"statement error NOPE\nselect nope":                                        true,
		"statement error overflow\nselect nope":                                    false,
		"statement unsupported\nselect nope":                                       false,
		"# A comment.\n\n# Another.\r\nskipif gpu\r\nstatement ok\r\nselect 1\r\n": true,
	} {
		f, err := fileOf(t, text)
		if err != nil {
			t.Fatal(err)
		}
		if problem := (&replayer{engine: e, plain: e}).run(t.Context(), f.records[0]); (problem == "") != right {
			t.Errorf("%s\ngave %q", text, problem)
		}
	}
}

const md5OfOne = "b026324c6904b2a9cb4b88d6d61c81d1"

func TestMalformedFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"\nqeury\nselect 1": "a.test:2: no record", "query\nselect 1": "no result", "query sorted\nselect 1\n----\n1": "no option",
		"skipif gup\nstatement ok\nselect 1": "no mode", "statement ok\n\nselect 1": "no SQL", "tiny 0": "no number", "include a.test": "includes itself",
	} {
		if _, err := fileOf(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAModeThatTookNoEffectIsCaught(t *testing.T) {
	plain := openEngine(t, engine.Options{Device: engine.CPU})
	for _, v := range variants {
		if v.prove(t.Context(), plain, plain, defaultTiny) == nil {
			t.Errorf("a plain engine passes for %s", v.name)
		}
	}
}

func TestAGoroutineIsFoundByItsTest(t *testing.T) {
	watchGoroutines(t)
	started := make(chan struct{})
	go lingerUntil(started, t.Context().Done())
	<-started
	if !strings.Contains(goroutinesOf(t.Name()), "lingerUntil") || goroutinesOf("another") != "" {
		t.Errorf("got %s", goroutinesOf(t.Name()))
	}
}

func lingerUntil(started chan<- struct{}, done <-chan struct{}) {
	close(started)
	<-done
}
