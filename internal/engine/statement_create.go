package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/sql"
)

// kindOf is "table", "view", or empty if nothing has the name. Registered says that it is a table that no statement made.
func kindOf(ctx context.Context, name string) (kind string, registered bool) {
	if table, ok := resolverOf(ctx).Table(name); ok {
		_, made := createdOf(table)
		return "table", !made
	}
	if resolverOf(ctx).View(name) != nil {
		return "view", false
	}
	return "", false
}

// mayRemove checks that o, which exists, is of the kind that the statement says, and is the session's to remove.
func (j *job) mayRemove(ctx context.Context, o sql.Object, said string) error {
	switch kind, registered := kindOf(ctx, o.Name); {
	case kind != said:
		return fault.At(fault.Query, o.Pos, "%q is a %s, not a %s; remove it with DROP %s", o.Name, kind, said, strings.ToUpper(kind))
	case registered && j.session.Guest:
		return fault.At(fault.Query, o.Pos, "%w: table %q is the server's own, so it cannot be changed; choose another name", ErrForbidden, o.Name)
	}
	return nil
}

// mayCreate is false, with no error, if the statement has nothing to do.
func (j *job) mayCreate(ctx context.Context, c *sql.Create) (bool, error) {
	kind, _ := kindOf(ctx, c.Name)
	switch {
	case c.Temporary && j.session.Guest:
		return false, fault.At(fault.Unsupported, c.Pos, "TEMPORARY is not supported on a server; leave it out, and every client sees %q", c.Name)
	case kind == "":
		return true, nil
	case c.IfAbsent:
		return false, nil
	case !c.Replace:
		return false, fault.At(fault.Query, c.Pos, "%w or view %q; drop it, write CREATE OR REPLACE, or choose another name", ErrTableExists, c.Name)
	}
	if kind = "table"; c.View != nil {
		kind = "view"
	}
	err := j.mayRemove(ctx, c.Object, kind)
	return err == nil, err
}

func (j *job) create(ctx context.Context, c *sql.Create) error {
	if wanted, err := j.mayCreate(ctx, c); !wanted {
		return err
	}
	if j.defined.redefine(c.Name, c.View); c.Table != nil {
		j.tables.Register(c.Name, created{j.fresh.Share(), c.Table})
		j.report.Changed = j.fresh.Count()
	}
	return nil
}

func (j *job) drop(ctx context.Context, d *sql.Drop) error {
	if d.What == "index" {
		return j.dropIndex(ctx, d)
	}
	if kind, _ := kindOf(ctx, d.Name); kind == "" {
		known := j.tables.TableNames()
		if d.What == "view" {
			known = slices.Sorted(slices.Values(j.defined.ViewNames()))
		}
		return missing(d, known)
	}
	if err := j.mayRemove(ctx, d.Object, d.What); err != nil {
		return err
	}
	j.tables.Drop(d.Name)
	j.defined.redefine(d.Name, nil)
	return nil
}

func missing(d *sql.Drop, known []string) error {
	if d.IfPresent {
		return nil
	}
	advice := fault.DidYouMean(d.Name, known)
	if advice == "" {
		advice = "; write IF EXISTS if that is expected"
	}
	return fault.At(fault.Query, d.Pos, "no %s %q%s", d.What, d.Name, advice)
}

func (j *job) createIndex(ctx context.Context, c *sql.CreateIndex) error {
	if !j.defined.addIndex(c.Name, c.Table.Name) {
		if c.IfAbsent {
			return nil
		}
		return fault.At(fault.Query, c.Pos, "there is already an index %q; drop it, or choose another name", c.Name)
	}
	if c.Unique == nil {
		return nil
	}
	old, key := current(ctx, c.Table.Name), sql.Key{Fields: c.Unique, Index: strings.ToLower(c.Name)}
	if err := j.checkKey(ctx, c.Table, old.Rows, key); err != nil {
		j.defined.dropIndex(c.Name)
		return err
	}
	j.setKeys(ctx, c.Table.Name, append(slices.Clone(old.definition.Keys), key))
	return nil
}

func (j *job) dropIndex(ctx context.Context, d *sql.Drop) error {
	index, all := strings.ToLower(d.Name), j.defined.indexed()
	table, ok := all[index]
	if !ok {
		return missing(d, slices.Sorted(maps.Keys(all)))
	}
	unlock, err := j.defined.lock(ctx, table)
	if err != nil {
		return err
	}
	defer unlock()
	if j.defined.indexed()[index] != table { // it went with its table meanwhile
		return nil
	}
	j.defined.dropIndex(index)
	its := func(k sql.Key) bool { return k.Index == index }
	if old := current(ctx, table).definition; old != nil && slices.ContainsFunc(old.Keys, its) {
		j.setKeys(ctx, table, slices.DeleteFunc(slices.Clone(old.Keys), its))
	}
	return nil
}

func (j *job) setKeys(ctx context.Context, name string, keys []sql.Key) {
	old := current(ctx, name)
	j.replace(ctx, name, created{old.Share(), old.definition.WithKeys(keys)})
}

// replace registers a new version of a table, which keeps the spelling of its name.
func (j *job) replace(ctx context.Context, name string, version created) {
	table, _ := resolverOf(ctx).Table(name)
	j.tables.Register(table.Name(), version)
}
