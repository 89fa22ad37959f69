package table

import (
	"context"

	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

// scatter sends each row of a block, which it borrows, to its partition.
func (s *Shuffle) scatter(ctx context.Context, block *memory.Batch) error {
	targets, err := s.router(ctx, block)
	if err != nil {
		return err
	}
	defer targets.Release()

	// Only values of one width can be moved, so text goes as references, to be packed partition by partition.
	flat := block.Slice(0, block.Rows)
	defer flat.Release()
	var sources []pipeline.Flat
	for i, c := range flat.Columns {
		if c.Storage.IsText() {
			refs, err := s.rank.references(ctx, s.name, c)
			if err != nil {
				return err
			}
			c.Release()
			flat.Columns[i], c = refs, refs
		}
		if sources = append(sources, pipeline.Flat{Data: c.Data, Width: c.Storage.Width()}); c.Valid != nil {
			sources = append(sources, pipeline.Flat{Data: c.Valid, Width: 1})
		}
	}

	shares := make([]*memory.Batch, s.partitions)
	defer func() { memory.ReleaseAll(shares) }()
	err = s.rank.Device.Scatter(ctx, targets, sources, func(rows []int64) (places [][]*memory.Buffer, err error) {
		places = make([][]*memory.Buffer, len(rows))
		for p := 0; p < len(rows) && err == nil; p++ {
			if rows[p] > 0 {
				shares[p], places[p], err = s.newShare(flat, rows[p])
			}
		}
		return places, err
	})
	for p := 0; p < len(shares) && err == nil; p++ {
		if shares[p] != nil {
			if p == 0 {
				s.firstBytes += Bytes(shares[p])
			}
			err = s.put(ctx, p, shares[p])
			shares[p].Release()
			shares[p] = nil
		}
	}
	if s.Contiguous {
		s.rank.Tiers.Expect(s.firstBytes + s.rank.BlockBytes()/2) // the holes between pieces cannot all be joined
	}
	return err
}

// newShare allocates so many rows like those of flat, and lends their buffers in the order of scatter's sources.
func (s *Shuffle) newShare(flat *memory.Batch, rows int64) (_ *memory.Batch, places []*memory.Buffer, err error) {
	reservation := s.rank.Device.Pool().Reserve(s.name)
	var sizes []int64
	for _, c := range flat.Columns {
		if c.Storage != memory.Refs { // which are soon replaced, and must not take up room in the group
			sizes = append(sizes, rows*c.Storage.Width())
		}
		if c.Valid != nil {
			sizes = append(sizes, rows)
		}
	}
	group, err := reservation.AllocGroup(sizes)
	if err != nil {
		return nil, nil, err
	}
	share := &memory.Batch{Rows: rows, Columns: make([]*memory.Column, len(flat.Columns))}
	for i, c := range flat.Columns {
		bare := *c
		bare.Len, bare.Data, bare.Valid = rows, nil, nil
		out := bare.Retain()
		if share.Columns[i] = out; c.Storage != memory.Refs {
			out.Data, group = group[0], group[1:]
		} else if err == nil {
			out.Data, err = reservation.Alloc(rows * c.Storage.Width())
		}
		if places = append(places, out.Data); c.Valid != nil {
			out.Valid, group = group[0], group[1:]
			places = append(places, out.Valid)
		}
	}
	return share, places, err
}
