package codecache

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// sizeLimit bounds each folder. A process trims the folder to it when it first writes there.
const sizeLimit = 1 << 30

// Disk is a folder of compiled code. A file is its contents followed by a checksum, so a loader that ignores trailing
// bytes can open it in place. A nil Disk holds nothing.
type Disk struct {
	dir     string
	limit   int64
	trimmed sync.Once
}

// OpenDisk opens the named folder under GQE_CACHE_DIR, or else under the user's cache folder, and makes it if need be.
func OpenDisk(name string) (*Disk, error) {
	root := os.Getenv("GQE_CACHE_DIR")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return nil, err
		}
		root = filepath.Join(user, "gqe")
	}
	return OpenDiskAt(filepath.Join(root, name))
}

// OpenDiskAt opens dir. What it holds will be run, so it refuses a folder that anyone else could have written to.
func OpenDiskAt(dir string) (*Disk, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); !ok || int(stat.Uid) != os.Geteuid() || info.Mode().Perm()&0o022 != 0 {
		return nil, fmt.Errorf("%s can be written by another user", dir)
	}
	return &Disk{dir: dir, limit: sizeLimit}, nil
}

// Key names an entry after everything that its contents depend on.
func Key(parts ...string) string {
	h := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(h, "%d:%s", len(part), part) // a hash never fails to write
	}
	return hex.EncodeToString(h.Sum(nil))
}

// Dir is the folder's path.
func (d *Disk) Dir() string { return d.dir }

// Path is where the entry for key is kept.
func (d *Disk) Path(key string) string { return filepath.Join(d.dir, key+".bin") }

// Get returns the entry for key, unless it is missing or damaged.
func (d *Disk) Get(key string) ([]byte, bool) {
	if d == nil {
		return nil, false
	}
	file, err := os.ReadFile(d.Path(key))
	size := len(file) - sha256.Size
	if err != nil || size < 0 || !bytes.Equal(file[size:], checksum(key, file[:size])) {
		return nil, false
	}
	_ = os.Chtimes(d.Path(key), time.Time{}, time.Now()) // only steers trimming
	return file[:size], true
}

// Put stores an entry. Other processes see all of it or none.
func (d *Disk) Put(key string, data []byte) error {
	if d == nil {
		return nil
	}
	d.trimmed.Do(d.trim)
	f, err := os.CreateTemp(d.dir, key+".*.part")
	if err != nil {
		return err
	}
	_, err = f.Write(slices.Concat(data, checksum(key, data)))
	if err = errors.Join(err, f.Close()); err == nil {
		err = os.Rename(f.Name(), d.Path(key))
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}

// checksum covers the key too, so that a file under the wrong name is refused.
func checksum(key string, data []byte) []byte {
	h := sha256.New()
	h.Write([]byte(key))
	h.Write(data)
	return h.Sum(nil)
}

// trim removes the entries used longest ago until the rest fit. It leaves alone any file that Put did not name.
func (d *Disk) trim() {
	entries, _ := os.ReadDir(d.dir) // an unreadable folder has nothing to trim
	var files []fs.FileInfo
	for _, e := range entries {
		key, _, _ := strings.Cut(e.Name(), ".")
		ext := filepath.Ext(e.Name())
		if info, err := e.Info(); err == nil && len(key) == 2*sha256.Size && (ext == ".bin" || ext == ".part") {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, f := range files {
		if total += f.Size(); total > d.limit {
			_ = os.Remove(filepath.Join(d.dir, f.Name())) // another process may have been first
		}
	}
}
