package operators

import (
	"sync"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
	"github.com/gqe/gqe/plan"
)

// computeCalls gives a sheet, which is in n's order, the columns of n's calls.
func computeCalls(s *sheet, n *plan.Window) {
	l := newLayout(s, n)
	for _, c := range n.Calls {
		if s.err == nil {
			s.columns[c.Col.ID] = typedCell(l.call(c), c.Col.Type)
		}
	}
}

var frameReductions = map[string]pipeline.Reduce{
	plan.AggSum: pipeline.Sum, plan.AggMin: pipeline.Min, plan.AggMax: pipeline.Max, plan.AggProduct: pipeline.Product,
	plan.AggBitAnd: pipeline.BitAnd, plan.AggBitOr: pipeline.BitOr, plan.AggBitXor: pipeline.BitXor,
}

func (l *layout) call(c plan.WindowCall) *cell {
	if c.Func == plan.AggDenseRank {
		group := l.group()
		first := l.at(group, l.start())
		return numberCell(func(v *view) pipeline.Value {
			return v.Confine(v.plus(v.minus(v.get(group).v, v.get(first).v), v.Int(1)), wide.Between(1, l.rows()))
		})
	}
	frame := l.stretches(c.Frame)
	var arg *plan.Expr
	if len(c.Args) > 0 {
		arg = c.Args[0]
	}
	switch how, reduces := frameReductions[c.Func]; {
	case c.Distinct || c.IgnoreNulls || len(c.OrderBy) > 0:
	case c.Func == plan.AggCount && c.Earlier == nil:
		return l.count(l.operand(arg, c.Filter), frame)
	case c.Func == plan.AggCount, c.Func == plan.AggSum && !arg.Type.IsFloat():
		return l.sum(c, l.operand(arg, c.Filter), frame)
	case reduces:
		return l.fold(l.reduction(how, l.operand(arg, c.Filter).value), frame)[0]
	case c.Func == plan.AggComoment:
		return l.fold(l.comoments(c), frame)[comoment]
	case c.Func == plan.AggDecayedSum:
		return l.decayed(c)
	case c.Func == plan.AggJoined:
		return l.joined(l.operand(arg, c.Filter), frame)
	case c.Func == plan.AggNth:
		guard := c.Filter
		if arg.Kind == plan.ExprColumn { // which cannot fail, and other calls may have stored
			guard = nil
		}
		return l.at(l.operand(arg, guard).value, l.nth(l.operand(nil, c.Filter), exprCell(c.Args[1]), frame))
	case c.Func == plan.AggKth:
		return l.at(l.operand(arg, c.Filter).value, l.kth(c, frame))
	}
	l.do(func() error {
		return fault.At(fault.Internal, c.Pos, "internal error: the window function %s was not decomposed", c.Func)
	})
	return l.row
}

// operand is an argument, or just the rows, under a filter.
type operand struct {
	arg, filter *plan.Expr
	// value is stored, and NULL in the rows that do not count. It is nil if there is neither an argument nor a filter.
	value *cell
	// counted is how many rows have counted, up to and with each. It is nil if they all do.
	counted func() *cell
	// counting is the rows that count, on a sheet of their own.
	counting func() *cell
}

func (l *layout) operand(arg, filter *plan.Expr) *operand {
	// The rows that have a value in a column are told by the column, which other calls are likely to store.
	if arg == nil && filter != nil && filter.IsNotNull() {
		if c := filter.Args[0].Args[0]; c.Kind == plan.ExprColumn && !c.Type.HeldAsBytes() {
			arg, filter = c, nil
		}
	}
	for _, o := range l.operands {
		if o.arg.Equal(arg) && o.filter.Equal(filter) {
			return o
		}
	}
	o, call := &operand{arg: arg, filter: filter}, plan.Agg{Filter: filter}
	if arg != nil {
		call.Args = []*plan.Expr{arg}
	}
	if arg != nil || filter != nil {
		o.value = l.stored(&cell{lower: func(v *view) datum { return v.argument(call) }})
	}
	o.counted = sync.OnceValue(func() *cell {
		if o.value == nil || !o.value.strip.nullable[o.value.column] {
			return nil
		}
		return l.running(pipeline.Sum, o.counts(), nil, false)
	})
	o.counting = sync.OnceValue(func() *cell {
		_, rows := l.filtered([]*cell{o.counts()}, l.row)
		return rows[0]
	})
	l.operands = append(l.operands, o)
	return o
}

// counts is 1 in the rows that count, and otherwise 0.
func (o *operand) counts() *cell {
	return numberCell(func(v *view) pipeline.Value { return v.Ordinal(v.get(o.value).valid) })
}

// before is a running total over the rows before the given one. Nil totals count them.
func (s *sheet) before(totals, row *cell) *cell {
	if totals == nil {
		return row
	}
	found := s.at(totals, shifted(row, -1))
	return numberCell(func(v *view) pipeline.Value { return v.orZero(v.get(found)) })
}

// renumbered is each stretch's ends as before gives them.
func (s *sheet) renumbered(totals *cell, frame []stretch) (out []stretch) {
	for _, p := range frame {
		out = append(out, stretch{lo: s.before(totals, p.lo), hi: s.before(totals, p.hi)})
	}
	return out
}

// span adds up the differences between the stretches' ends. Its result is known to lie in bounds.
func span(frame []stretch, bounds wide.Range) *cell {
	return numberCell(func(v *view) pipeline.Value {
		total := v.Int(0)
		for _, p := range frame {
			total = v.plus(total, v.minus(v.get(p.hi).v, v.get(p.lo).v))
		}
		return v.Confine(total, bounds)
	})
}

func (l *layout) count(o *operand, frame []stretch) *cell {
	return span(l.renumbered(o.counted(), frame), wide.Between(0, l.rows()))
}

// sum is an exact sum, or a count that takes each value once: a difference of running totals.
func (l *layout) sum(c plan.WindowCall, o *operand, frame []stretch) *cell {
	if l.err != nil {
		return l.row
	}
	total := func(term *cell, each wide.Range) *cell {
		bounds, _ := each.Mul(wide.Between(0, l.rows()))
		if c.Earlier != nil {
			return l.once(term, c.Earlier, frame[0], bounds)
		}
		return span(l.renumbered(l.running(pipeline.Sum, term, nil, false), frame), bounds)
	}
	if c.Func == plan.AggCount {
		return total(o.counts(), wide.Between(0, 1))
	}
	term := numberCell(func(v *view) pipeline.Value { return v.orZero(v.get(o.value)) })
	each, unit := o.value.strip.ranges[o.value.column], int64(1)<<62
	var low, high *cell
	if _, fits := each.Mul(wide.Between(0, 4*l.rows())); fits {
		low = total(term, each)
	} else { // the halves of the values are added up apart
		low = total(numberCell(func(v *view) pipeline.Value {
			return v.Arithmetic(pipeline.Rem, v.get(term).v, v.Int(unit), pipeline.Blame{})
		}), wide.Between(-unit, unit))
		upper, _ := wide.Between(-unit, unit).Mul(wide.Between(8, 8))
		high = total(numberCell(func(v *view) pipeline.Value { return v.per(v.get(term).v, v.Int(unit)) }), upper)
	}
	count := l.count(o, frame)
	return &cell{lower: func(v *view) datum {
		sum, why := v.get(low).v, pipeline.Blame{Fault: overflowMessage("the sum", c.Col.Type), Pos: c.Pos}
		if high != nil {
			sum = v.Arithmetic(pipeline.Add, v.Arithmetic(pipeline.Mul, v.get(high).v, v.Int(unit), why), sum, why)
		}
		return datum{v: v.Check(sum, c.Col.Type.Range(), why), valid: v.below(v.Int(0), v.get(count).v)}
	}}
}

// nth is the row that is number n among those of the frame that count, or NULL.
func (l *layout) nth(rows *operand, n *cell, frame []stretch) *cell {
	frame = l.renumbered(rows.counted(), frame)
	count := span(frame, wide.Between(0, l.rows()))
	place := &cell{lower: func(v *view) datum {
		wanted := v.get(n)
		left := v.Select(v.below(wanted.v, v.Int(0)), v.plus(wanted.v, v.get(count).v), wanted.v)
		found := datum{v: v.Int(0), valid: v.And(wanted.valid, v.And(v.atMost(v.Int(0), left), v.below(left, v.get(count).v)))}
		for _, p := range frame {
			found.v = v.Select(v.atMost(v.Int(0), left), v.plus(v.get(p.lo).v, left), found.v)
			left = v.minus(left, p.size(v))
		}
		return found
	}}
	if rows.counted() == nil {
		return place
	}
	return l.at(rows.counting(), place)
}

// joined packs the values of the pages that a page's frames reach, end to end. A stretch is then a part of that one string.
func (l *layout) joined(o *operand, frame []stretch) *cell {
	count := l.count(o, frame)
	values := numberCell(func(v *view) pipeline.Value {
		d := v.decode(v.get(o.value))
		return v.Select(d.valid, d.v, v.Str(""))
	})
	from := l.sheet
	if l.pages() > 1 && o.counted() != nil { // a frame may have few values among more rows than fit
		var dense []*cell
		from, dense = l.filtered([]*cell{o.counts()}, values)
		values, frame = dense[0], l.renumbered(o.counted(), frame)
	}
	values = from.stored(values)
	return &cell{lower: func(v *view) datum {
		first, last := 0, 0
		if from.pages() == 0 {
			return datum{v: v.Str(""), valid: pipeline.False}
		} else if from.pages() > 1 {
			first = from.pageAt(min(l.extreme(v.page, pipeline.Min, func(v *view) pipeline.Value { return v.get(frame[0].lo).v }), from.rows()-1))
			last = max(first, from.pageAt(l.extreme(v.page, pipeline.Max, func(v *view) pipeline.Value { return v.get(frame[len(frame)-1].hi).v })-1))
		}
		out := datum{v: v.Str(""), valid: v.below(v.Int(0), v.get(count).v)}
		text, offsets, err := from.packed(values, first, last)
		if err != nil {
			v.fail(err)
			return out
		}
		v.lookups = append(v.lookups, &memory.Batch{Columns: []*memory.Column{text, offsets}})
		offset := func(row *cell) pipeline.Value {
			return v.Read(offsets, v.Confine(v.minus(v.get(row).v, v.Int(from.starts[first])), wide.Between(0, offsets.Len-1)))
		}
		for i, p := range frame {
			part := v.Call(functions.BytesBetween, []pipeline.Value{v.Read(text, v.Int(0)), offset(p.lo), offset(p.hi)}, pipeline.True, wide.Range{}, 0)
			if i > 0 {
				part = v.Call(functions.LookupKernel("concat"), []pipeline.Value{out.v, part}, pipeline.True, wide.Range{}, 0)
			}
			out.v = part
		}
		return out
	}}
}

// packed is some pages of stored strings as one string, and where each starts in it, and where the last ends.
func (s *sheet) packed(values *cell, first, last int) (text, offsets *memory.Column, err error) {
	if s.err != nil {
		return nil, nil, s.err
	}
	pages, err := values.strip.fetch(first, last)
	if err != nil {
		return nil, nil, err
	}
	defer pages.Release()
	all, err := s.Device.Pack(s.ctx, pages.Columns[values.column])
	if err != nil {
		return nil, nil, err
	}
	defer all.Release()
	ends, err := memory.Upload(s.Device, s.page.name, memory.AsBytes([]int64{0, all.Text.Size()}))
	if err != nil {
		return nil, nil, err
	}
	offsets = &memory.Column{Storage: memory.I64, Len: all.Len + 1, Data: all.Data.Retain(), Range: wide.Between(0, all.Text.Size())}
	if all.Storage == memory.Text32 {
		offsets.Storage = memory.U32
	}
	return &memory.Column{Storage: memory.Text64, Len: 1, Data: ends, Text: all.Text.Retain()}, offsets, nil
}
