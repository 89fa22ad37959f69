package catalog

import (
	"cmp"
	"context"
	"slices"

	"github.com/gqe/gqe/internal/parallel"
)

// siftedSample is how many parts show whether a source's indexes are worth reading for a scan.
const siftedSample = 32

// Sifter is a Cutter with indexes, which say more than it declares but must be read first.
type Sifter interface {
	Cutter
	// Unwanted finds rows that bounds rule out, counted from the start of the part. They may come in any order, overlap, and
	// reach outside the part. An index that cannot be read rules out nothing. It is called concurrently.
	Unwanted(part int, bounds []Bound) []Rows
}

// Rows is neighbouring rows, up to but without To.
type Rows struct{ From, To int64 }

// Unwanted implements Sifter.
func (r cutRange) Unwanted(part int, bounds []Bound) (rows []Rows) {
	if source, ok := r.whole.source.(Sifter); ok {
		e := r.extents[part]
		for _, u := range source.Unwanted(e.part, bounds) {
			rows = append(rows, Rows{u.From - e.first, u.To - e.first})
		}
	}
	return rows
}

// sift gives the rows of these parts that the scan must read.
func (s *streamer) sift(ctx context.Context, parts []int) (extents []extent, _ error) {
	unwanted := make([][]Rows, len(parts))
	if source, ok := s.source.(Sifter); ok && s.options.Stream && len(s.req.Bounds) > 0 {
		step := (len(parts)-1)/siftedSample + 1
		ask := func(sampled bool) error {
			return parallel.For(ctx, s.options.Threads, len(parts), func(_, i int) error {
				if (i%step == 0) == sampled {
					unwanted[i] = worthSkipping(source.Unwanted(parts[i], s.req.Bounds), s.parts[parts[i]])
				}
				return nil
			})
		}
		err := ask(true)
		if err == nil && slices.ContainsFunc(unwanted, func(rows []Rows) bool { return len(rows) > 0 }) {
			err = ask(false)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, part := range parts {
		for _, rows := range between(unwanted[i], s.parts[part]) {
			extents = append(extents, extent{part, rows})
		}
	}
	return extents, nil
}

// between is what the gaps leave of so many rows.
func between(gaps []Rows, rows int64) (left []span) {
	var from int64
	for _, gap := range append(gaps, Rows{From: rows}) {
		if from < gap.From {
			left = append(left, span{from, gap.From - from})
		}
		from = gap.To
	}
	return left
}

// worthSkipping joins unwanted rows into gaps within a part of so many rows, in order. It keeps only the long ones, since what
// follows a gap decodes its dictionaries, and the pages of other columns that span the gap, once more.
func worthSkipping(unwanted []Rows, rows int64) (gaps []Rows) {
	slices.SortFunc(unwanted, func(a, b Rows) int { return cmp.Compare(a.From, b.From) })
	for _, u := range unwanted {
		u = Rows{max(u.From, 0), min(u.To, rows)}
		if last := len(gaps) - 1; last >= 0 && u.From <= gaps[last].To {
			gaps[last].To = max(gaps[last].To, u.To)
		} else if u.From < u.To {
			gaps = append(gaps, u)
		}
	}
	return slices.DeleteFunc(gaps, func(g Rows) bool {
		if g.From == 0 || g.To == rows {
			return g.To-g.From < rows/16
		}
		return g.To-g.From < rows/4
	})
}
