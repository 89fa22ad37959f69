package catalog

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
)

// Origin is what another process needs to open the same rows.
type Origin struct {
	Format  string      // such as "parquet" or "tpch"
	Options string      // a generator's, in its own spelling
	Name    string      // which of a generator's tables
	Folder  string      // from which relative paths start
	Files   []FileState // in the table's order
}

// FileState is a file as it was when its table was opened.
type FileState struct {
	Path           string
	Size, Modified int64 // the time is in nanoseconds since 1970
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
