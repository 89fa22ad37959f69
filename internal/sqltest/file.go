package sqltest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// defaultTiny is the rows in a tiny batch, unless the file says otherwise.
const defaultTiny = 3

// file is a test file with its includes read in.
type file struct {
	records []record
	tiny    int64
	// hostMemory, if above zero, is the host's budget in place of the usual one.
	hostMemory int64
	// spillsOnEmulator says that the file is small enough for gpu-always-spill in the quick suite.
	spillsOnEmulator bool
}

// record is one table, query or statement.
type record struct {
	place   string // path:line
	comment string
	skips   []string
	// fallsBack says that the SQL calls a function that has no GPU code.
	fallsBack bool
	// costly says that its kernels are not worth their compiling in the quick suite.
	costly bool
	words  []string // the line that says what kind of record it is
	sql    string
	want   []string // the lines after "----"
}

func (r record) has(option string) bool { return slices.Contains(r.words[1:], option) }

func (r record) skippedIn(m mode) bool {
	return r.costly && m.on == onEmulator && (m.variant != nil || !full()) ||
		slices.ContainsFunc(r.skips, func(word string) bool { return strings.Contains(m.name, word) })
}

func readFile(path string) (*file, error) {
	f := &file{tiny: defaultTiny}
	return f, f.include(path, nil)
}

func (f *file) include(path string, within []string) error {
	if slices.Contains(within, path) {
		return fmt.Errorf("%s includes itself", path)
	}
	records, err := readRecords(path)
	if err != nil {
		return err
	}
	for _, r := range records {
		if err := f.add(r, append(within, path)); err != nil {
			return fmt.Errorf("%s: %w", r.place, err)
		}
	}
	return nil
}

func readRecords(path string) (records []record, _ error) {
	text, err := os.ReadFile(path)
	lines := strings.Split(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n")
	for start, end := 0, 0; start < len(lines); start = end + 1 {
		for end = start; end < len(lines) && strings.TrimSpace(lines[end]) != ""; {
			end++
		}
		if r, heading := parseRecord(lines[start:end]); r.words != nil {
			r.place = fmt.Sprintf("%s:%d", path, start+heading+1)
			records = append(records, r)
		}
	}
	return records, err
}

// parseRecord also gives the index of the record's heading. Lines that are all comment give a record with no words.
func parseRecord(lines []string) (r record, heading int) {
	for ; heading < len(lines); heading++ {
		line := lines[heading]
		if word, ok := strings.CutPrefix(line, "skipif "); ok {
			r.skips = append(r.skips, strings.TrimSpace(word))
		} else if strings.TrimSpace(line) == "fallback" {
			r.fallsBack = true
		} else if strings.TrimSpace(line) == "costly" {
			r.costly = true
		} else if strings.HasPrefix(line, "#") {
			r.comment += line + "\n"
		} else {
			break
		}
	}
	if heading == len(lines) {
		return r, heading
	}
	r.words, lines = strings.Fields(lines[heading]), lines[heading+1:]
	if rule := slices.Index(lines, "----"); rule >= 0 {
		lines, r.want = lines[:rule], lines[rule+1:]
	}
	r.sql = strings.Join(lines, "\n")
	return r, heading
}

// add checks a record, so that a slip of the pen cannot turn a test off.
func (f *file) add(r record, within []string) (err error) {
	for _, word := range r.skips {
		if word == "" || !slices.ContainsFunc(allModes(), func(m mode) bool { return strings.Contains(m.name, word) }) {
			return fmt.Errorf("no mode's name holds %q", word)
		}
	}
	switch kind, args := r.words[0], r.words[1:]; {
	case kind == "include" && len(args) == 1 && r.sql == "":
		return f.include(filepath.Join(filepath.Dir(within[len(within)-1]), args[0]), within)
	case kind == "tiny" && len(args) == 1 && r.sql == "":
		if f.tiny, err = strconv.ParseInt(args[0], 10, 32); err != nil || f.tiny < 1 {
			return fmt.Errorf("%q is no number of rows", args[0])
		}
		return nil
	case r.sql == "":
		return fmt.Errorf("%q has no SQL after it", strings.Join(r.words, " "))
	case kind == "table" && len(args) == 1:
	case kind == "statement" && len(args) > 0 && slices.Contains([]string{"ok", "error", "unsupported"}, args[0]):
	case kind == "query":
		if r.want == nil {
			return fmt.Errorf("the query has no result; run testdata/answer.py on the file")
		}
		known := []string{"rowsort", "names", "notypes"}
		if r.typeLetters() != "" {
			known = []string{args[0], "nosort", "rowsort", "valuesort"}
		}
		for _, option := range args {
			if !slices.Contains(known, option) {
				return fmt.Errorf("a query has no option %q", option)
			}
		}
	default:
		return fmt.Errorf("no record starts with %q", strings.Join(r.words, " "))
	}
	f.records = append(f.records, r)
	return nil
}

// typeLetters is the column types of a query in SQLite's form, and otherwise empty.
func (r record) typeLetters() string {
	if len(r.words) > 1 && strings.Trim(r.words[1], "IRT") == "" {
		return r.words[1]
	}
	return ""
}
