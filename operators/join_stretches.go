package operators

import (
	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/shuffle/table"
)

// Two tables that are stored in the order of their join key need no hashing. The build rows are taken in stretches as they came,
// and each stretch is probed by only those parts of the other table that have its keys, so that table is read about once.

// scannedKey is the field of a table that a join probes with.
type scannedKey struct {
	scan  *plan.Scan
	field int
}

// clusteredProbe is the probe key of a join that may go by stretches. A key may lie in two of them, so the join must give nothing
// for a probe row but its pairs.
func clusteredProbe(j *plan.Join) (_ scannedKey, ok bool) {
	pairsOnly := j.Kind == plan.InnerJoin || j.Kind == plan.RightJoin || j.Kind == plan.RightSemiJoin || j.Kind == plan.RightAntiJoin
	scan := scanUnder(j.Left)
	if !pairsOnly || scan == nil || len(j.Keys) == 0 {
		return scannedKey{}, false
	}
	key := j.Keys[0]
	t, stored := scan.Table.(*catalog.Table)
	if !stored || key.NullsEqual || key.Left.Kind != plan.ExprColumn || key.Left.Type.Kind >= plan.Interval {
		return scannedKey{}, false
	}
	at := position(scan.Cols, key.Left.Column)
	if at < 0 || !t.Banded(scan.Fields[at]) {
		return scannedKey{}, false
	}
	return scannedKey{scan, scan.Fields[at]}, true
}

// spread follows the ranges of a key in one batch after another.
type spread struct {
	all   wide.Range
	sizes float64
}

func (s *spread) add(keys wide.Range) {
	if s.sizes == 0 {
		s.all = keys
	}
	s.all, s.sizes = s.all.Union(keys), s.sizes+float64(keys.Size())
}

// apart reports whether the ranges hardly overlap.
func (s *spread) apart() bool { return s.sizes <= 1.5*float64(s.all.Size()) }

// inStretches reports whether the spool's rows, so far, are groups or a build side that may go by stretches.
func (s *spool) inStretches() bool {
	if s.runner.peers.others > 0 || !s.spread.apart() {
		return false
	} else if s.join == nil {
		return s.ranged
	}
	_, ok := clusteredProbe(s.join)
	return ok
}

// stretches cuts build rows into stretches that each fit, unless their keys overlap. It leaves rows as they are.
func (j splitJoin) stretches(rows *table.Rows) (all []*table.Rows) {
	var keys spread
	for rest := rows.Share(0); rest.Pieces() > 0; {
		all = append(all, rest.Cut(j.fits))
		keys.add(all[len(all)-1].Describe(j.keys[0]).Range)
	}
	if len(all) > 1 && keys.apart() {
		return all
	}
	for _, rows := range all {
		rows.Release()
	}
	return nil
}

// byStretches joins each in turn, and releases them.
func (j splitJoin) byStretches(all []*table.Rows, key scannedKey, of *split, side probeSide) (err error) {
	j.stats.use(ByStretches)
	side.near, side.far, side.bytes = side.near/int64(len(all)), side.far/int64(len(all)), side.bytes/int64(len(all))
	defer delete(j.bounds, key.scan)
	for i, rows := range all {
		if err == nil {
			j.bounds[key.scan] = catalog.Bound{Field: key.field, Range: rows.Describe(j.keys[0]).Range}
			err = j.rows(rows, of.turnOf(run{from: i}), false, side)
		}
		rows.Release()
	}
	return err
}
