package memory

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/gqe/gqe/internal/failpoint"
	"github.com/gqe/gqe/internal/fault"
)

func wantFault(t *testing.T, err error, kind fault.Kind, words string) {
	t.Helper()
	if err == nil || fault.KindOf(err) != kind || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a fault of kind %v with %q", err, kind, words)
	}
}

// exhaust parks until that fails with these words, and checks that the tiers go on: nothing is lost, and there is room again.
func (r rig) exhaust(words string) {
	r.t.Helper()
	var parcels []*Parcel
	for {
		p, err := r.tryPark(len(parcels), nil, 20<<10)
		if err != nil || len(parcels) == 1000 {
			wantFault(r.t, err, fault.Resource, words)
			p.Release()
			break
		}
		parcels = append(parcels, p)
	}
	for i, p := range parcels { // the first are at the top, and make room for the others
		r.take(p, i)
	}
	r.take(r.park(0, nil, 20<<10), 0)
}

func TestASpentSpillLimitFailsClearly(t *testing.T) {
	for _, device := range []int64{0, 1 << 18} {
		r := newRig(t, device, 1<<18, 1<<18)
		watch := r.Disk().Watch()
		r.exhaust("--spill-limit 256KiB")
		if peak := watch.Stop(); peak == 0 || peak > 1<<18 {
			t.Errorf("the disk's peak is %d", peak)
		}
	}
}

// Parcels that share a buffer each count it, so together they can seem larger than their pool.
func TestClearingStopsAtTheSpillLimit(t *testing.T) {
	r := newRig(t, 0, 1<<18, 1<<16)
	shared, err := r.Host().Reserve("test").Alloc(100 << 10)
	if err != nil {
		t.Fatal(err)
	}
	defer shared.Release()
	for range 4 {
		p, err := r.Park("test", nil, []*Buffer{shared.Retain()})
		if err != nil {
			t.Fatal(err)
		}
		defer p.Release()
	}
	r.Settle()
	_, err = r.Host().Reserve("test").Alloc(200 << 10)
	wantFault(t, err, fault.Resource, "--spill-limit 64KiB")
}

// fillingFile is on a disk with room for so many more writes.
type fillingFile struct {
	file
	writes *atomic.Int64
}

func (f fillingFile) WriteAt(b []byte, at int64) (int, error) {
	if f.writes.Add(-1) < 0 {
		return 0, &os.PathError{Op: "write", Path: "unnamed", Err: syscall.ENOSPC}
	}
	return f.file.WriteAt(b, at)
}

func TestAFullDiskFailsClearly(t *testing.T) {
	for _, room := range []int64{0, 1, 7} {
		r, writes := newRig(t, 1<<18, 1<<18, 0), new(atomic.Int64)
		writes.Store(room)
		r.disk.create = func(dir string) (file, error) {
			f, err := createUnnamed(dir)
			return fillingFile{f, writes}, err
		}
		r.exhaust("no space left on device; free some space")
	}
}

func TestAMissingSpillFolderFailsClearly(t *testing.T) {
	r := newRig(t, 0, 1<<18, 0)
	if err := os.Remove(r.disk.dir); err != nil {
		t.Fatal(err)
	}
	r.exhaust("choose another --spill-dir")
}

func TestDamageToTheSpillFileIsFound(t *testing.T) {
	for name, damage := range map[string]func(*os.File) error{
		"cut short": func(f *os.File) error { return f.Truncate(diskBlock) },
		"blanked": func(f *os.File) error {
			page := pages.Get().(*[]byte)
			clear(*page)
			_, err := f.WriteAt((*page)[:diskBlock], diskBlock)
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, 0, 1<<20, 0)
			r.Eager = true
			sound, damaged := r.park(1, nil, diskBlock), r.park(2, nil, 10_000)
			if err := damage(r.disk.file.(failpoint.File).File); err != nil {
				t.Fatal(err)
			}
			_, err := damaged.Take()
			wantFault(t, err, fault.Corrupt, "is damaged")
			r.take(sound, 1)
			r.take(r.park(3, nil, 10_000), 3)
		})
	}
}

func TestRecordsSpanPagesAndReuseHoles(t *testing.T) {
	r := newRig(t, 0, 16<<20, 6<<20)
	r.Eager = true
	first, kept, third := r.park(1, nil, 1<<20), r.park(2, nil, 5), r.park(3, nil, 4<<20)
	r.take(first, 1)
	r.take(third, 3)
	r.take(r.park(4, nil, 3<<20+1, 0, 2<<20+77), 4)
	if r.disk.end > r.disk.limit {
		t.Errorf("the file has grown to %d bytes", r.disk.end)
	}
	r.take(kept, 2)
}

func TestTheSpillFileIsPrivateAndUnnamed(t *testing.T) {
	r := newRig(t, 0, 1<<20, 0)
	r.Eager = true
	p := r.park(1, nil, 100)
	f := r.disk.file.(failpoint.File).File
	if info, err := f.Stat(); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v and error %v", info, err)
	}
	if entries, err := os.ReadDir(r.disk.dir); err != nil || len(entries) > 0 {
		t.Errorf("the folder holds %v, with error %v", entries, err)
	}
	r.take(p, 1)
	if _, err := f.Stat(); err == nil {
		t.Error("the empty file is still open")
	}
}

func TestOnlyStaleSpillFilesAreSwept(t *testing.T) {
	dir, others := t.TempDir(), []string{"data", spillPrefix + "notes"}
	for _, name := range append([]string{spillPrefix + "123"}, others...) {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := NewSpillFile(dir, 0); err != nil {
		t.Fatal(err)
	}
	if left, err := filepath.Glob(filepath.Join(dir, "*")); err != nil || !slices.Equal(left, []string{dir + "/" + others[0], dir + "/" + others[1]}) {
		t.Errorf("the folder holds %v, with error %v", left, err)
	}
}
