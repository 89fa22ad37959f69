package catalog

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/objects"
)

// Origin is what another process needs to open the same rows.
type Origin struct {
	Format  string      // such as "parquet" or "tpch"
	Options string      // a generator's, or what a survey of text found, in its own spelling
	Name    string      // which of a generator's tables
	Folder  string      // from which relative paths start
	Files   []FileState // in the table's order
}

// FileState is a file as it was when its table was opened.
type FileState struct {
	Path           string
	Size, Modified int64  // the time is in nanoseconds since 1970
	Version        string // of a URL, in place of the time
	// Touched is when the inode last changed, which shows a rewrite that kept the size and time, as cp -p and tar do.
	// Another host's copy has its own, so Check ignores it.
	Touched int64
}

// StateOf describes a regular file as it is now.
func StateOf(path string, info os.FileInfo) FileState {
	state := FileState{Path: path, Size: info.Size(), Modified: info.ModTime().UnixNano()}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		state.Touched = touched(stat)
	}
	return state
}

// Check fails unless a file is as another process saw it.
func (f FileState) Check(info os.FileInfo) error {
	if info.Size() != f.Size || info.ModTime().UnixNano() != f.Modified {
		return f.Differs()
	}
	return nil
}

// Differs is the error for a file that is not as another process saw it.
func (f FileState) Differs() error {
	return fault.New(fault.Transient, "%s differs in size or time from the file that the query was planned on; "+
		"give every rank the same files, and register the table again if it has changed", objects.Shown(f.Path))
}

// Locate gives the paths of the files in this process, and checks those that are not URLs.
func (o Origin) Locate() ([]string, error) {
	paths := make([]string, len(o.Files))
	for i, f := range o.Files {
		if paths[i] = f.Path; objects.IsURL(f.Path) {
			continue
		} else if !filepath.IsAbs(f.Path) && o.Folder != "" {
			f.Path = o.Folder + string(filepath.Separator) + f.Path // Join would resolve ".." without regard to links
		}
		info, err := os.Stat(f.Path)
		if err != nil {
			return nil, fault.New(fault.Query, "%w; every rank must see the same files at the same paths", err)
		} else if err := f.Check(info); err != nil {
			return nil, err
		}
		paths[i] = f.Path
	}
	return paths, nil
}

// Portable is a Source that another process can open too.
type Portable interface {
	Source
	Origin() Origin
}

// Snapshot names the table's rows. Two tables, in any processes, have the same one only if they were opened from the same
// Origin and load in the same way. It never fails.
func (t *Table) Snapshot() ([]byte, error) { return []byte(t.Identity()), nil }

// Identity is Snapshot as a string.
func (t *Table) Identity() string {
	t.identify.Do(func() {
		if source, ok := t.source.(Portable); ok {
			t.identity = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q %t %#v", t.name, t.options.Stream, source.Origin())))
		} else {
			t.identity = rand.Text()
		}
	})
	return t.identity
}

// Unlisted makes a table that shares the catalog's room for columns, but that no name finds. The caller closes it.
func (c *Catalog) Unlisted(name string, source Source, keep bool) *Table {
	o := c.options
	o.Stream, o.Surveyor = !keep, nil
	return newTable(name, source, o, c.store)
}

// SetIdentity gives a new table the Identity of the one, in another process, whose rows it has.
func (t *Table) SetIdentity(identity string) { t.identify.Do(func() { t.identity = identity }) }
