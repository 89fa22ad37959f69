package catalog

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/gqe/gqe/catalog/reading"
	"github.com/gqe/gqe/internal/objects"
	"github.com/gqe/gqe/plan"
)

// Opener opens files, globs and folders as one Source.
type Opener func(ctx context.Context, paths ...string) (Source, error)

// Mutable is a Source over files, which may be written again, added or removed while it is open.
type Mutable interface {
	Source
	// Changed reports whether opening the same paths again might give other rows.
	Changed(ctx context.Context) bool
}

// Surveyed is a Mutable that was read through in order to open it, which is worth doing only once even if files stream.
type Surveyed interface {
	Mutable
	Surveyed()
}

// Settled is a Mutable whose opening is worth saving for the next query, even if files stream.
type Settled interface {
	Mutable
	// Settled is false if a file is so fresh that it could change again without Changed noticing.
	Settled() bool
}

// Streaming tables are kept for their footers, and a Surveyed one may hold a decompressed copy of its files.
const mostStreaming, mostSurveyed = 32, 8

// Catalog is tables by name, matched without regard to case, and by path. It is a sql.Resolver.
type Catalog struct {
	options Options
	open    Opener
	store   *store

	mu    sync.Mutex
	named map[string]*Table
	files map[string]*Table // by their paths
	kept  map[bool][]string // the keys of those that stream, the oldest first, by whether they are Surveyed
}

// New makes an empty catalog whose tables load as o says. o.Stream applies to files alone: it is --cache off.
func New(o Options, open Opener) *Catalog {
	return &Catalog{options: o, open: open, store: newStore(), named: map[string]*Table{}, files: map[string]*Table{}, kept: map[bool][]string{}}
}

// Register makes source a resident table, in place of any of that name.
func (c *Catalog) Register(name string, source Source) *Table {
	o := c.options
	o.Stream = false
	return c.put(newTable(name, source, o, c.store))
}

// RegisterFiles makes files, globs and folders one table, in place of any of that name.
func (c *Catalog) RegisterFiles(ctx context.Context, name string, paths ...string) (*Table, error) {
	source, err := c.open(ctx, paths...)
	if err != nil {
		return nil, err
	}
	t := newTable(name, source, c.options, c.store)
	t.registered = slices.Clone(paths)
	return c.put(t), nil
}

// Refresh opens anew the table of that name, if RegisterFiles made it and its files have changed.
func (c *Catalog) Refresh(ctx context.Context, name string) error {
	key := strings.ToLower(name)
	c.mu.Lock()
	old := c.named[key]
	c.mu.Unlock()
	if old == nil || old.registered == nil {
		return nil
	}
	if files, ok := old.source.(Mutable); !ok || !files.Changed(ctx) {
		return nil
	}
	source, err := c.open(ctx, old.registered...)
	if err != nil {
		return err
	}
	t := newTable(old.name, source, c.options, c.store)
	t.registered = old.registered
	c.mu.Lock()
	unused := t // if the name was dropped or replaced meanwhile
	if c.named[key] == old {
		c.named[key], unused = t, old
	}
	c.mu.Unlock()
	unused.Close()
	return nil
}

func (c *Catalog) put(t *Table) *Table {
	key := strings.ToLower(t.name)
	c.mu.Lock()
	old := c.named[key]
	c.named[key] = t
	c.mu.Unlock()
	if old != nil {
		old.Close()
	}
	return t
}

// Drop removes a table, and reports whether there was one.
func (c *Catalog) Drop(name string) bool {
	key := strings.ToLower(name)
	c.mu.Lock()
	t := c.named[key]
	delete(c.named, key)
	c.mu.Unlock()
	if t != nil {
		t.Close()
	}
	return t != nil
}

// Table finds a table by name. The result is a *Table.
func (c *Catalog) Table(name string) (plan.Table, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if t, ok := c.named[strings.ToLower(name)]; ok {
		return t, true
	}
	return nil, false
}

// TableNames lists the tables' names in order, as they were spelled.
func (c *Catalog) TableNames() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	var names []string
	for _, t := range c.named {
		names = append(names, t.name)
	}
	slices.Sort(names)
	return names
}

// File opens files, globs and folders as one table. The list may end with reading.Options. Unless fresh or remote
// Parquet files stream, the same list gives the same *Table, with any columns that it has loaded, while the files do not change.
func (c *Catalog) File(ctx context.Context, pathOrGlobs ...string) (plan.Table, error) {
	key := strings.Join(pathOrGlobs, "\x00")
	c.mu.Lock()
	old := c.files[key]
	c.mu.Unlock()
	if old != nil {
		if files, ok := old.source.(Mutable); !ok || !files.Changed(ctx) {
			return old, nil
		}
	}
	source, err := c.open(ctx, pathOrGlobs...)
	if err != nil {
		return nil, err
	}
	_, paths := reading.Split(pathOrGlobs)
	t := newTable(strings.Join(objects.AllShown(paths), ", "), source, c.options, c.store)
	t.paths = objects.AllShown(pathOrGlobs)
	if files, ok := source.(Settled); c.options.Stream && !t.IsSurveyed() && (!ok || !files.Settled()) {
		return t, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// Another query may have opened the same paths meanwhile, and be using its table.
	if other := c.files[key]; other != nil && other != old {
		t.Close()
		return other, nil
	}
	if c.files[key] = t; old != nil {
		old.Close()
	}
	if c.options.Stream {
		c.remember(key, t.IsSurveyed())
	}
	return t, nil
}

// remember notes a streaming table, and closes the oldest of its kind if there are too many. It needs the lock.
func (c *Catalog) remember(key string, surveyed bool) {
	for kind, keys := range c.kept {
		c.kept[kind] = slices.DeleteFunc(keys, func(k string) bool { return k == key })
	}
	keys := append(c.kept[surveyed], key)
	if len(keys) > mostStreaming || surveyed && len(keys) > mostSurveyed {
		c.files[keys[0]].Close()
		delete(c.files, keys[0])
		keys = keys[1:]
	}
	c.kept[surveyed] = keys
}

// Close closes and forgets every table.
func (c *Catalog) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, tables := range []map[string]*Table{c.named, c.files} {
		for _, t := range tables {
			t.Close()
		}
		clear(tables)
	}
	clear(c.kept)
}
