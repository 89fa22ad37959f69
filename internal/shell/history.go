package shell

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// keptEntries is how many entries a history is cut to, once it has twice as many.
const keptEntries = 1000

// history is a readline.History in a file that only its owner can read, with one quoted entry a line. Each entry is
// appended in one write, so that several shells may share the file.
type history struct {
	path    string // empty to keep nothing
	entries []string
	failed  error // why nothing more is saved, until that has been told
}

// HistoryPath is $GQE_HISTORY, or else a file in the user's folder for state. It is empty if no history is to be kept.
func HistoryPath() string {
	if path, ok := os.LookupEnv("GQE_HISTORY"); ok {
		return path
	}
	folder := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(folder) {
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		folder = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(folder, "gqe", "history")
}

func openHistory(path string) *history {
	h := &history{path: path}
	if path != "" {
		h.check(h.load())
	}
	return h
}

func (h *history) check(err error) {
	if err != nil {
		h.path, h.failed = "", err
	}
}

func (h *history) load() error {
	text, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return os.MkdirAll(filepath.Dir(h.path), 0o700)
	}
	var lines []string
	for line := range strings.Lines(string(text)) {
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			lines, h.entries = append(lines, line), append(h.entries, editable(entry))
		}
	}
	if err != nil || len(lines) < 2*keptEntries {
		return err
	}
	h.entries = h.entries[len(lines)-keptEntries:]
	return os.WriteFile(h.path, []byte(strings.Join(lines[len(lines)-keptEntries:], "")), 0o600)
}

// Write saves an entry, unless it starts with a space.
func (h *history) Write(entry string) (int, error) {
	if h.entries = append(h.entries, entry); h.path != "" && !strings.HasPrefix(entry, " ") {
		file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err == nil {
			_, err = file.WriteString(strconv.Quote(entry) + "\n")
			err = errors.Join(err, file.Close())
		}
		h.check(err)
	}
	return len(h.entries), nil
}

func (h *history) GetLine(i int) (string, error) {
	if i < 0 || i >= len(h.entries) {
		return "", errors.New("no such entry")
	}
	return h.entries[i], nil
}

func (h *history) Len() int  { return len(h.entries) }
func (h *history) Dump() any { return h.entries }
