package cluster

import (
	"context"
	"slices"
	"sync"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// mostOpenTables bounds the tables that a rank keeps open for coordinators. The budgets bound their columns.
const mostOpenTables = 256

// description is how a table travels.
type description struct {
	Identity, Name string
	Keeps          bool
	Divided        bool // or else all of it is on rank 0
	Origin         catalog.Origin
	Fields         []field // of a table that is not divided
}

// Divides reports whether every rank reads a share of a table. If not, the coordinator reads it all, and shuffles its rows.
func (n *Node) Divides(t *catalog.Table) bool {
	_, portable := t.Source().(catalog.Portable)
	return portable || n.lent != nil
}

func (n *Node) describe(t *catalog.Table) description {
	d := description{Identity: t.Identity(), Name: t.Name(), Keeps: t.Keeps(), Divided: n.Divides(t)}
	switch source, portable := t.Source().(catalog.Portable); {
	case portable:
		d.Origin = source.Origin()
	case d.Divided:
		n.lent.Store(d.Identity, t.Source())
	default:
		for _, f := range t.Fields() {
			d.Fields = append(d.Fields, spelledOut(f))
		}
	}
	return d
}

// scans calls visit with each scan of a stored table below root, which may be a DAG.
func scans(root plan.Node, seen map[plan.Node]bool, visit func(*catalog.Table, []int)) {
	if root == nil || seen[root] {
		return
	}
	seen[root] = true
	if scan, ok := root.(*plan.Scan); ok {
		if t, ok := scan.Table.(*catalog.Table); ok {
			visit(t, scan.Fields)
		}
	}
	for _, input := range root.Inputs() {
		scans(*input, seen, visit)
	}
}

// shares finds this rank's share of each of a request's tables, by identity. own is the coordinator's tables, on rank 0.
func (n *Node) shares(ctx context.Context, r *request, own map[string]*catalog.Table) (_ map[string]*catalog.Table, release func(), _ error) {
	shares := map[string]*catalog.Table{}
	var held []func()
	release = func() {
		for _, release := range held {
			release()
		}
	}
	for _, d := range r.Tables {
		t := own[d.Identity]
		if t == nil {
			var done func()
			var err error
			if t, done, err = n.open(ctx, d); err != nil {
				release()
				return nil, nil, err
			}
			held = append(held, done)
		}
		if shares[d.Identity] = t; d.Divided {
			shares[d.Identity] = t.Share(r.Rank, len(r.Members))
		}
	}
	return shares, release, nil
}

// open gives the whole of a coordinator's table, which lasts until done is called.
func (n *Node) open(ctx context.Context, d description) (_ *catalog.Table, done func(), err error) {
	tables := n.host.Tables()
	if !d.Divided {
		var fields noRows
		for _, f := range d.Fields {
			fields = append(fields, f.whole())
		}
		t := tables.Unlisted(d.Name, fields, false)
		return t, t.Close, nil
	}
	registered, _ := tables.Table(d.Name)
	same, _ := registered.(*catalog.Table)
	for _, t := range []*catalog.Table{same, n.tables.find(d.Identity)} {
		if t == nil || t.Identity() != d.Identity {
			continue
		}
		if files, ok := t.Source().(catalog.Mutable); ok && !d.Keeps && files.Changed(ctx) {
			continue
		}
		if done, ok := t.Hold(); ok {
			return t, done, nil
		}
	}
	var source catalog.Source
	if d.Origin.Format != "" {
		source, err = n.host.Reopen(ctx, d.Origin)
	} else if source = n.borrow(d.Identity); source == nil {
		err = fault.New(fault.Corrupt, "table %s came without its origin", d.Name)
	}
	if err != nil {
		return nil, nil, err
	}
	t := tables.Unlisted(d.Name, source, d.Keeps)
	done, _ = t.Hold()
	n.tables.add(d.Identity, t)
	return t, done, nil
}

func (n *Node) borrow(identity string) catalog.Source {
	if n.lent != nil {
		if source, ok := n.lent.Load(identity); ok {
			return struct{ catalog.Source }{source.(catalog.Source)} // without its Close
		}
	}
	return nil
}

// openTables is the tables that a rank has opened for coordinators, the last used last.
type openTables struct {
	mu     sync.Mutex
	tables []*catalog.Table
}

func (o *openTables) find(identity string) *catalog.Table {
	o.mu.Lock()
	defer o.mu.Unlock()
	i := slices.IndexFunc(o.tables, func(t *catalog.Table) bool { return t.Identity() == identity })
	if i < 0 {
		return nil
	}
	t := o.tables[i]
	o.tables = append(slices.Delete(o.tables, i, i+1), t)
	return t
}

// add closes any older table of the same name, whose columns would only take room. Queries that hold it go on.
func (o *openTables) add(identity string, t *catalog.Table) {
	t.SetIdentity(identity)
	o.mu.Lock()
	defer o.mu.Unlock()
	excess := len(o.tables) + 1 - mostOpenTables
	o.tables = append(slices.DeleteFunc(o.tables, func(old *catalog.Table) bool {
		if excess--; excess < 0 && old.Name() != t.Name() {
			return false
		}
		old.Close()
		return true
	}), t)
}

func (o *openTables) closeAll() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, t := range o.tables {
		t.Close()
	}
	o.tables = nil
}

// noRows stands, on the other ranks, for a table that only the coordinator has.
type noRows []plan.Field

func (n noRows) Fields() []plan.Field { return n }
func (noRows) Parts() []int64         { return nil }

func (noRows) Read(context.Context, int, int, memory.Reservation) (*memory.Column, error) {
	return nil, fault.New(fault.Internal, "internal error: a table with no parts was read")
}
