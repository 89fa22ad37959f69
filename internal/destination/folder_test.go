package destination

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// draft starts the folder d, with files that all hold the same text.
func draft(ctx context.Context, t *testing.T, existing Existing, text string, names ...string) Folder {
	t.Helper()
	f, err := local{}.Folder(ctx, "d", ".csv", existing)
	check(t, err)
	t.Cleanup(f.Discard)
	for _, name := range names {
		w, err := f.Create(name)
		check(t, err)
		_, err = w.Write([]byte(text))
		check(t, errors.Join(err, w.Close()))
	}
	return f
}

func expectFiles(t *testing.T, want string) {
	t.Helper()
	var got []string
	check(t, filepath.WalkDir(".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && (d.Type().IsRegular() || strings.Contains(path, ".gqe-")) {
			text, _ := os.ReadFile(path)
			got = append(got, path+":"+string(text))
		}
		return err
	}))
	if strings.Join(got, " ") != want {
		t.Errorf("the files are %q, want %q", got, want)
	}
}

func TestACommitThatFailsHalfWayIsUndone(t *testing.T) {
	t.Chdir(t.TempDir())
	old := draft(t.Context(), t, Refuse, "old", "k=1/a.csv", "_SUCCESS")
	check(t, errors.Join(old.Commit(), os.Mkdir("elsewhere", 0o700), os.Symlink("../elsewhere", "d/k=3")))
	old.Discard()
	f := draft(t.Context(), t, Merge, "new", "k=1/a.csv", "k=2/a.csv", "k=3/a.csv")
	if err := f.Commit(); err == nil || !strings.Contains(err.Error(), "d/k=3 is in the way") {
		t.Errorf("writing through a link gave %v", err)
	}
	f.Discard()
	expectFiles(t, "d/_SUCCESS:old d/k=1/a.csv:old")

	check(t, os.Remove("d/k=3"))
	f = draft(t.Context(), t, Replace, "new", "k=2/a.csv")
	check(t, f.Commit())
	f.Discard()
	expectFiles(t, "d/_SUCCESS:old d/k=2/a.csv:new")
}

func TestCancellingRemovesDraftsWhoseOwnersAreStuck(t *testing.T) {
	t.Chdir(t.TempDir())
	ctx, cancel := context.WithCancel(t.Context())
	folder := draft(ctx, t, Refuse, "new", "k=1/a.csv")
	if _, err := folder.Create("../../x"); err == nil {
		t.Error("a name led out of the folder")
	}
	file, err := Create(ctx, "f")
	check(t, err)
	defer file.Discard()
	cancel()
	Settle()
	unsettled.Unlock()
	expectFiles(t, "")
	if _, err := folder.Create("k=2/a.csv"); !errors.Is(err, context.Canceled) || folder.Commit() == nil || file.Commit() == nil {
		t.Errorf("a cancelled draft went on, with %v", err)
	}
	expectFiles(t, "")
}
