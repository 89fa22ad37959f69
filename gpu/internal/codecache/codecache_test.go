package codecache

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/gqe/gqe/internal/fault"
)

func check(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func openDisk(t *testing.T, dir string) *Disk {
	t.Helper()
	d, err := OpenDiskAt(filepath.Join(dir, "cache"))
	check(t, err)
	return d
}

func TestADamagedEntryIsAMiss(t *testing.T) {
	d, key, other := openDisk(t, t.TempDir()), Key("a", "bc"), Key("ab", "c")
	check(t, d.Put(key, []byte("code")))
	if got, ok := d.Get(key); !ok || string(got) != "code" {
		t.Fatalf("got %q and %v", got, ok)
	}
	file, err := os.ReadFile(d.Path(key))
	check(t, err, os.WriteFile(d.Path(other), file, 0o600))
	if _, ok := d.Get(other); ok {
		t.Error("an entry was accepted under another key")
	}
	for _, damaged := range [][]byte{nil, file[:len(file)-1], append([]byte("C"), file[1:]...)} {
		check(t, os.WriteFile(d.Path(key), damaged, 0o600))
		if _, ok := d.Get(key); ok {
			t.Errorf("accepted %x", damaged)
		}
	}
}

func TestAFolderThatOthersCanWriteIsRefused(t *testing.T) {
	dir := t.TempDir()
	check(t, os.Chmod(dir, 0o777))
	if _, err := OpenDiskAt(dir); err == nil {
		t.Error("it was opened")
	}
}

func TestOnlyItsOwnerCanReadTheCache(t *testing.T) {
	root := filepath.Join(t.TempDir(), "new")
	t.Setenv("GQE_CACHE_DIR", root)
	defer syscall.Umask(syscall.Umask(0))
	d, err := OpenDisk("kernels")
	check(t, err)
	check(t, d.Put(Key("a"), []byte("code")))
	for _, path := range []string{root, d.Dir(), d.Path(Key("a"))} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: got %v and %v", path, info, err)
		}
	}
}

func TestTrimmingKeepsRecentEntriesAndOtherFiles(t *testing.T) {
	dir := t.TempDir()
	d := openDisk(t, dir)
	for i, name := range []string{"used", "stale", "recent"} {
		check(t, d.Put(Key(name), make([]byte, 1000)), os.Chtimes(d.Path(Key(name)), time.Time{}, time.Unix(int64(1+i), 0)))
	}
	notes := filepath.Join(d.Dir(), "notes.bin")
	check(t, os.WriteFile(notes, make([]byte, 5000), 0o600))
	d.Get(Key("used"))

	later := openDisk(t, dir)
	later.limit = 2500
	check(t, later.Put(Key("new"), nil))
	for name, want := range map[string]bool{"used": true, "stale": false, "recent": true, "new": true} {
		if _, kept := later.Get(Key(name)); kept != want {
			t.Errorf("%s: kept is %v", name, kept)
		}
	}
	_, err := os.Stat(notes)
	check(t, err)
}

func TestABuildOutlivesACancelledCaller(t *testing.T) {
	var m Memo[int]
	ctx, cancel := context.WithCancel(t.Context())
	finish, builds := make(chan struct{}), 0
	build := func(string) (int, error) {
		cancel()
		<-finish
		builds++
		return builds, nil
	}
	if _, err := m.Get(ctx, "source", build); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	close(finish)
	if got, err := m.Get(t.Context(), "source", build); got != 1 || err != nil {
		t.Errorf("got build %d and %v", got, err)
	}
}

func TestAFailedBuildIsTriedAgain(t *testing.T) {
	var m Memo[int]
	if _, err := m.Get(t.Context(), "source", func(string) (int, error) { panic("broken") }); fault.KindOf(err) != fault.Internal {
		t.Fatalf("got %v", err)
	}
	if got, err := m.Get(t.Context(), "source", func(string) (int, error) { return 7, nil }); got != 7 || err != nil {
		t.Errorf("got %d and %v", got, err)
	}
}
