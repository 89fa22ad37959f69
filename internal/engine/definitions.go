package engine

import (
	"context"
	"maps"
	"strings"
	"sync"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/engine/stored"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/sql"
)

// created is the source of a table that a statement or Ingest made. Each change registers a new one.
type created struct {
	*stored.Rows
	definition *sql.Definition
}

func createdOf(table plan.Table) (created, bool) {
	t, ok := table.(*catalog.Table)
	if !ok {
		return created{}, false
	}
	c, ok := t.Source().(created)
	return c, ok
}

// definitions is the views and indexes, and the locks that order changes. Its maps are keyed by names in lower case, as the
// catalog's are.
type definitions struct {
	mu       sync.Mutex
	views    map[string]*sql.View
	indexes  map[string]string        // each one's table
	changing map[string]chan struct{} // closed when the change ends
}

func newDefinitions() *definitions {
	return &definitions{views: map[string]*sql.View{}, indexes: map[string]string{}, changing: map[string]chan struct{}{}}
}

// lock waits until nothing else is changing what has this name. Queries never wait for it.
func (d *definitions) lock(ctx context.Context, name string) (unlock func(), _ error) {
	key, mine := strings.ToLower(name), make(chan struct{})
	for {
		d.mu.Lock()
		other := d.changing[key]
		if other == nil {
			d.changing[key] = mine
		}
		d.mu.Unlock()
		if other == nil {
			return func() {
				d.mu.Lock()
				defer d.mu.Unlock()
				delete(d.changing, key)
				close(mine)
			}, nil
		}
		select {
		case <-other:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// View implements sql.Definitions.
func (d *definitions) View(name string) *sql.View {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.views[strings.ToLower(name)]
}

// ViewNames implements sql.Definitions.
func (d *definitions) ViewNames() (names []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, v := range d.views {
		names = append(names, v.Name)
	}
	return names
}

// Definition implements sql.Definitions.
func (*definitions) Definition(table plan.Table) *sql.Definition {
	c, _ := createdOf(table)
	return c.definition
}

// redefine makes a name that of a view or, if that is nil, of none. The indexes of a table of that name go.
func (d *definitions) redefine(name string, view *sql.View) {
	d.mu.Lock()
	defer d.mu.Unlock()
	key := strings.ToLower(name)
	maps.DeleteFunc(d.indexes, func(_, table string) bool { return table == key })
	if delete(d.views, key); view != nil {
		d.views[key] = view
	}
}

// addIndex is false if the name is taken.
func (d *definitions) addIndex(name, table string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, taken := d.indexes[strings.ToLower(name)]
	if !taken {
		d.indexes[strings.ToLower(name)] = strings.ToLower(table)
	}
	return !taken
}

func (d *definitions) dropIndex(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.indexes, strings.ToLower(name))
}

// indexed copies the map of indexes.
func (d *definitions) indexed() map[string]string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.indexes)
}
