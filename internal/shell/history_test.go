package shell

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestHistoryLastsAndIsBounded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "history")
	h := openHistory(path)
	for i := range 2 * keptEntries {
		_, _ = h.Write(fmt.Sprint("select\n", i, "\x1b"))
	}
	_, _ = h.Write(" a secret")
	for range 2 {
		h = openHistory(path)
		if last, _ := h.GetLine(h.Len() - 1); h.failed != nil || h.Len() != keptEntries || last != "select\n1999\\x1b" {
			t.Errorf("got %d entries, the last %q, and %v", h.Len(), last, h.failed)
		}
	}
	if h = openHistory(filepath.Dir(path)); h.failed == nil {
		t.Error("a folder was taken for a history")
	}
}
