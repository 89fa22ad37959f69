package catalog

import (
	"context"
	"errors"
	"slices"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
)

// workingRowBytes is the room that joins and groupings are taken to want for each row of the longest table.
const workingRowBytes = 16

// home is a space in which columns may stay, and how many more bytes of them.
type home struct {
	space memory.Space
	room  int64
}

// aboveHost reports whether pool is a device's that the host stands behind.
func (t *Table) aboveHost(pool *memory.Pool) bool {
	return pool != t.options.Host && t.options.Tiers != nil && t.options.Tiers.Top().Pool() == pool
}

// homes lists where columns may stay for a scan in space, best first. wanted is the bytes that the scan lacks.
//
// On a device, columns have a bounded share and never displace each other: queries that take turns would otherwise load
// everything again, where reading the overflow from the host costs one copy. On the host, idle columns make way, but only
// for a scan that then has all of its own.
func (t *Table) homes(space memory.Space, wanted int64) (homes []home) {
	host := t.options.Host
	if pool := space.Pool(); pool != host {
		kept, lodging, _ := t.store.census(pool)
		homes = append(homes, home{space, min(t.DeviceShare(pool)-kept, pool.Free()+lodging-pool.Margin())})
		if !t.aboveHost(pool) {
			return homes
		}
		space = memory.HostSpace(host)
	}
	free := host.Free() - host.Margin()
	if 0 < wanted && free/16 < wanted { // Room looks at every column, so it is not asked for each of a small, wide table's
		if room := host.Room() - host.Margin(); wanted <= room {
			return append(homes, home{space, room})
		}
	}
	return append(homes, home{space, free})
}

// find gives a new reference to a column that a scan in space can use, or nil.
func (t *Table) find(field int, space memory.Space) *memory.Column {
	c := t.store.get(columnKey{t, field, space.Pool()})
	if c == nil && t.aboveHost(space.Pool()) {
		c = t.store.get(columnKey{t, field, t.options.Host})
	}
	return c
}

// findAll is find for each field, and the bytes of those not found.
func (t *Table) findAll(fields []int, space memory.Space) (columns []*memory.Column, lacking int64) {
	columns = make([]*memory.Column, len(fields))
	for k, field := range fields {
		if columns[k] = t.find(field, space); columns[k] == nil {
			lacking += t.bytes(field)
		}
	}
	return columns, lacking
}

func lies(c *memory.Column, space memory.Space) bool {
	return c != nil && c.Data.Tier() == space.Pool().Tier()
}

// gather gives each field's resident column, in space or on the host, or nil if there is no room to keep it.
func (t *Table) gather(ctx context.Context, fields []int, space memory.Space, displace bool) ([]*memory.Column, error) {
	if t.options.Stream {
		return make([]*memory.Column, len(fields)), nil
	}
	columns, lacking := t.findAll(fields, space)
	if !displace {
		lacking = 0
	}
	for k, field := range fields {
		old := columns[k]
		if lies(old, space) {
			continue
		}
		estimate := t.bytes(field)
		var err error
		columns[k], err = t.settle(ctx, field, space, lacking)
		if old.Release(); err != nil {
			memory.ReleaseAll(columns)
			return nil, err
		}
		if old == nil && columns[k] != nil {
			lacking -= estimate
		}
	}
	return columns, nil
}

// settle brings a column as near to space as there is room for. One caller does so while the others wait; should that one
// fail or be cancelled, the next tries.
func (t *Table) settle(ctx context.Context, field int, space memory.Space, wanted int64) (*memory.Column, error) {
	select {
	case t.settling[field] <- struct{}{}:
		defer func() { <-t.settling[field] }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	c, homes := t.find(field, space), t.homes(space, wanted)
	switch f := t.facts[field].Load(); {
	case lies(c, space):
		return c, nil
	case c != nil:
		return t.promote(field, c, homes[0])
	case f != nil && f.bytes > mostRoom(homes):
		return nil, nil
	}
	c, at, f, err := t.loadColumn(ctx, field, homes)
	if f != nil && !t.facts[field].CompareAndSwap(nil, f) && err == nil && !f.keepsPromises(t.facts[field].Load()) {
		c.Release()
		return nil, fault.New(fault.Transient, "table %s changed while it was in use; register it again", t.name)
	}
	if c == nil {
		return nil, err
	}
	if t.store.put(columnKey{t, field, at}, c, false); !lies(c, space) {
		return t.promote(field, c, homes[0])
	}
	return c, nil
}

func mostRoom(homes []home) (room int64) {
	for _, h := range homes {
		room = max(room, h.room)
	}
	return room
}

// promote takes a host column and gives a resident copy on the device, or the column itself if that finds no room. One that is
// all packed may lodge beyond the share, since no scan holds it there.
func (t *Table) promote(field int, c *memory.Column, device home) (*memory.Column, error) {
	tiers, pool, lodger := t.options.Tiers, device.space.Pool(), c.Size() > device.room
	if lodger && (!c.IsPacked() || c.Valid != nil || t.options.StayOnHost || c.Size() > pool.Free()-pool.Margin()) {
		return c, nil
	}
	up, err := copyColumn(c, t.columnName(field), tiers.Raise)
	if errors.Is(err, memory.ErrNoRoom) {
		return c, nil
	}
	if c.Release(); err == nil {
		t.store.put(columnKey{t, field, pool}, up, lodger)
	}
	return up, err
}

// demote keeps on the host, if there is room, a borrowed column that is leaving the device.
func (t *Table) demote(key columnKey, c *memory.Column) error {
	if !t.aboveHost(key.pool) {
		return nil
	}
	key.pool = t.options.Host
	kept := t.store.get(key)
	if kept.Release(); kept != nil || c.Size() > key.pool.Free()-key.pool.Margin() {
		return nil
	}
	down, err := copyColumn(c, t.columnName(key.field), t.options.Tiers.Lower)
	if err == nil {
		t.store.put(key, down, false)
		down.Release()
	}
	if errors.Is(err, memory.ErrNoRoom) {
		return nil
	}
	return err
}

func (t *Table) columnName(field int) string { return "column " + t.name + "." + t.fields[field].Name }

// copyColumn copies a borrowed column, and its dictionary, to another tier.
func copyColumn(c *memory.Column, name string, move mover) (_ *memory.Column, err error) {
	out := *c
	if _, err := replaceBuffers(placesOf(&out), name, move); err != nil {
		return nil, err
	}
	if c.Dict != nil {
		if out.Dict, err = copyColumn(c.Dict, name, move); err != nil {
			out.Release()
			return nil, err
		}
	}
	return &out, nil
}

// mover is Tiers.Raise or Tiers.Lower.
type mover func(name string, buffers []*memory.Buffer) ([]*memory.Buffer, error)

// placesOf points at the buffers that c has, without its dictionary's.
func placesOf(c *memory.Column) []**memory.Buffer {
	return slices.DeleteFunc([]**memory.Buffer{&c.Data, &c.Text, &c.Valid, &c.Blocks}, func(b **memory.Buffer) bool { return *b == nil })
}

// replaceBuffers puts a copy in each place, and gives what was there.
func replaceBuffers(places []**memory.Buffer, name string, move mover) ([]*memory.Buffer, error) {
	old := make([]*memory.Buffer, len(places))
	for i, place := range places {
		old[i] = *place
	}
	copies, err := move(name, old)
	if err != nil {
		return nil, err
	}
	for i, place := range places {
		*place = copies[i]
	}
	return old, nil
}
