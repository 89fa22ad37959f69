package syntax

import (
	"cmp"
	"slices"
)

// Window is what follows OVER, or an entry of WINDOW. The parser has copied into it what it takes from a named window.
type Window struct {
	at
	Partition []Expr
	OrderBy   []OrderTerm
	Frame     *Frame // nil if absent

	base   Name // the window that it builds on, if any
	copies bool // that was named in brackets, so it may have no frame
}

// Frame is the rows around the current one that a window's call sees.
type Frame struct {
	Unit       string // ROWS, RANGE or GROUPS
	Start, End Bound
	Exclude    string // CURRENT ROW, GROUP, TIES or empty
}

// Bound is one end of a frame.
type Bound struct {
	Side   string // PRECEDING, FOLLOWING, or empty for the current row
	Offset Expr   // nil for UNBOUNDED and the current row
}

// namedWindows are the entries of a WINDOW clause, by their folded names.
type namedWindows map[string]*Window

// over reads what follows OVER.
func (p *parser) over() *Window {
	w := &Window{at: p.tok.at}
	if p.is("(") {
		w = p.window()
	} else {
		w.base = p.name()
	}
	if w.base.Text != "" {
		p.windowUses = append(p.windowUses, w)
	}
	return w
}

func (p *parser) window() *Window {
	w := &Window{at: p.expect("(").at, copies: true}
	if p.tok.isName() && !p.isAny("partition", "rows", "range", "groups") {
		w.base = p.name()
	}
	if p.accept("partition") {
		p.expect("by")
		w.Partition = list(p, p.expr)
	}
	w.OrderBy = p.innerOrder()
	if p.isAny("rows", "range", "groups") {
		w.Frame = p.frame()
	}
	p.expect(")")
	return w
}

// innerOrder reads the ORDER BY of a window or a call, if there is one.
func (p *parser) innerOrder() []OrderTerm {
	if !p.accept("order") {
		return nil
	}
	p.expect("by")
	return list(p, p.orderTerm)
}

func (p *parser) frame() *Frame {
	start := p.tok
	f := &Frame{Unit: p.acceptAny("rows", "range", "groups")}
	between := p.accept("between")
	f.Start = p.bound()
	if between {
		p.expect("and")
		f.End = p.bound()
	}
	sides := []string{"PRECEDING", "", "FOLLOWING"}
	switch {
	case f.Start == Bound{Side: "FOLLOWING"}:
		fail(start, "a frame cannot start at UNBOUNDED FOLLOWING")
	case f.End == Bound{Side: "PRECEDING"}:
		fail(start, "a frame cannot end at UNBOUNDED PRECEDING")
	case slices.Index(sides, f.Start.Side) > slices.Index(sides, f.End.Side):
		fail(start, "this frame ends before it starts; write BETWEEN, the earlier bound, AND and the later")
	}
	switch {
	case !p.accept("exclude"), p.accept("no", "others"):
	case p.accept("current", "row"):
		f.Exclude = "CURRENT ROW"
	default:
		if f.Exclude = p.acceptAny("group", "ties"); f.Exclude == "" {
			p.expected("CURRENT ROW, GROUP, TIES or NO OTHERS")
		}
	}
	return f
}

func (p *parser) bound() (b Bound) {
	if p.accept("current", "row") {
		return b
	}
	if !p.accept("unbounded") {
		b.Offset = p.expr()
	}
	if b.Side = p.acceptAny("preceding", "following"); b.Side == "" {
		p.expected("PRECEDING or FOLLOWING")
	}
	return b
}

// windowClauses reads WINDOW and QUALIFY. Then it completes the windows of s, which are those in p.windowUses from first on.
func (p *parser) windowClauses(s *Select, first int) {
	if p.accept("window") {
		s.windows = namedWindows{}
		list(p, func() *Window {
			name := p.name()
			p.expect("as")
			uses := len(p.windowUses)
			w := p.window()
			if len(p.windowUses) > uses { // it could name itself
				fail(p.windowUses[uses], "a window function is not allowed in the definition of a window")
			}
			if s.windows[Fold(name.Text)] != nil {
				fail(name, "the window %q is defined twice", name.Text)
			}
			s.windows.complete(w)
			s.windows[Fold(name.Text)] = w
			return w
		})
	}
	if p.accept("qualify") {
		s.Qualify = p.expr()
	}
	p.completeWindows(s, first)
}

// completeWindows gives the windows in p.windowUses, from first on, what they take from the WINDOW clause of body.
func (p *parser) completeWindows(body Body, first int) {
	var named namedWindows
	if s, ok := body.(*Select); ok {
		named = s.windows
	}
	for _, w := range p.windowUses[first:] {
		named.complete(w)
	}
	p.windowUses = p.windowUses[:first]
}

func (named namedWindows) complete(w *Window) {
	if w.base.Text == "" {
		return
	}
	base := named[Fold(w.base.Text)]
	switch {
	case base == nil:
		fail(w.base, "no window %q; define it in this SELECT, with WINDOW %s AS (...)", w.base.Text, w.base.Text)
	case w.copies && base.Frame != nil:
		fail(w.base, "the window %q has a frame, so none can build on it; write OVER %s, without brackets", w.base.Text, w.base.Text)
	case w.Partition != nil && base.Partition != nil:
		fail(w.base, "the window %q already has a PARTITION BY", w.base.Text)
	case w.OrderBy != nil && base.OrderBy != nil:
		fail(w.base, "the window %q already has an ORDER BY", w.base.Text)
	}
	w.Partition, w.OrderBy = slices.Concat(w.Partition, base.Partition), slices.Concat(w.OrderBy, base.OrderBy)
	if !w.copies {
		w.Frame = base.Frame
	}
}

func (o *Window) format(w *writer) {
	w.put("(")
	start := w.Len()
	w.putIf(o.Partition != nil, "PARTITION BY ", commas(o.Partition))
	w.putIf(o.OrderBy != nil && w.Len() > start, " ")
	w.putIf(o.OrderBy != nil, "ORDER BY ", commas(o.OrderBy))
	if f := o.Frame; f != nil && *f != (Frame{Unit: "RANGE", Start: Bound{Side: "PRECEDING"}}) {
		unit := f.Unit
		if f.Start.Offset == nil && f.End.Offset == nil && f.Start.Side != "" && f.End.Side != "" {
			unit = "ROWS"
		}
		w.putIf(w.Len() > start, " ")
		w.put(unit, " BETWEEN ", f.Start, " AND ", f.End)
		w.putIf(f.Exclude != "", " EXCLUDE ", f.Exclude)
	}
	w.put(")")
}

func (b Bound) format(w *writer) {
	switch {
	case b.Side == "":
		w.put("CURRENT ROW")
	case b.Offset == nil:
		w.put("UNBOUNDED ", b.Side)
	default:
		w.put(b.Offset, " ", b.Side)
	}
}

// callEnd reads the rest of an ordinary call, after its arguments.
func (p *parser) callEnd(c *Call) {
	c.OrderBy = p.innerOrder()
	nulls := p.tok
	c.IgnoreNulls = p.accept("ignore", "nulls")
	saysNulls := c.IgnoreNulls || p.accept("respect", "nulls")
	p.expect(")")
	if p.is("within", "group") {
		p.withinGroup(c)
	}
	if p.accept("filter", "(") {
		p.accept("where")
		c.Filter = p.expr()
		p.expect(")")
	}
	if !p.is("over") || p.peek(1).key != "(" && !p.peek(1).isName() {
		if saysNulls {
			fail(nulls, "only a window function takes IGNORE NULLS or RESPECT NULLS; use OVER, or FILTER")
		}
		return
	}
	p.advance()
	c.Over = p.over()
	c.Name = cmp.Or(namesOverWindows[c.Name], c.Name)
}

var namesOverWindows = map[string]string{"first": "first_value", "last": "last_value", "count_star": "count"}

// withinGroup reads the standard's way to give a quantile or mode its values. They become the call's ORDER BY.
func (p *parser) withinGroup(c *Call) {
	start := p.advance()
	p.advance()
	p.expect("(")
	if !p.is("order") {
		p.expected("ORDER BY")
	}
	order := p.innerOrder()
	p.expect(")")
	name, known := map[string]string{"percentile_cont": "quantile_cont", "percentile_disc": "quantile_disc", "mode": "mode"}[c.Name]
	switch {
	case !known:
		fail(start, "only percentile_cont, percentile_disc and mode take WITHIN GROUP; put the ORDER BY after the arguments")
	case len(order) > 1 || c.OrderBy != nil:
		fail(start, "WITHIN GROUP takes one ORDER BY term, and its call no other")
	case (name == "mode") != (len(c.Args) == 0) || len(c.Args) > 1:
		fail(c, "with WITHIN GROUP, a percentile takes just its fraction, and mode no argument")
	}
	c.Name, c.OrderBy = name, order
}

// formatEnd writes what callEnd reads.
func (e *Call) formatEnd(w *writer) {
	w.putIf(e.OrderBy != nil && e.Args == nil && e.Over == nil, ") WITHIN GROUP (")
	w.putIf(e.OrderBy != nil, " ORDER BY ", commas(e.OrderBy))
	w.putIf(e.IgnoreNulls, " IGNORE NULLS")
	w.put(")")
	w.putIf(e.Filter != nil, " FILTER (WHERE ", e.Filter, ")")
	w.putIf(e.Over != nil, " OVER ", e.Over)
}
