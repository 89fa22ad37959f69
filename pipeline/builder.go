package pipeline

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/memory"
)

// False is the constant false in a Builder. A finished Program numbers it like any other step.
const False Value = 1

// Builder makes a Program. It works out each step's Range, holds integers as Int wherever that range allows, and gives
// a step that it has already made the same Value again.
type Builder struct {
	begin, end int64
	steps      []Step
	made       map[stepKey]Value
	failed     *Value // the rows that have failed in the open Try, or nil
}

// stepKey is what makes two steps the same.
type stepKey struct {
	op          Op
	class       functions.Class
	guard       Value
	args, text  string
	bounds      wide.Range
	bits        uint64
	data        *memory.Buffer
	kernel      *functions.Kernel
	set         *KeySet
	fails       bool
	constantInt wide.Int
}

var boolRange = wide.Between(0, 1)

// NewBuilder starts a program over source rows begin to end-1.
func NewBuilder(begin, end int64) *Builder {
	b := &Builder{begin: begin, end: end, steps: make([]Step, 0, 32), made: map[stepKey]Value{}}
	b.add(Step{Op: Const, Class: functions.Bool, Int: wide.From(1), Range: boolRange})
	b.add(Step{Op: Const, Class: functions.Bool, Range: boolRange})
	return b
}

func keyOf(s *Step) stepKey {
	args := make([]byte, 0, 16)
	for _, a := range s.Args {
		args = binary.AppendUvarint(args, uint64(a))
	}
	k := stepKey{
		op: s.Op, class: s.Class, guard: s.Guard, args: string(args), text: s.Str, bounds: s.Range,
		bits: math.Float64bits(s.Float), kernel: s.Kernel, set: s.Set, fails: s.Fault != "", constantInt: s.Int,
	}
	if s.Column != nil {
		k.data = s.Column.Data
	}
	return k
}

func (b *Builder) add(s Step) Value {
	key := keyOf(&s)
	v, ok := b.made[key]
	if !ok {
		v = b.addNew(s)
		b.made[key] = v
	}
	return v
}

func (b *Builder) addNew(s Step) Value {
	b.steps = append(b.steps, s)
	return Value(len(b.steps) - 1)
}

// Step is the step that makes v. It is valid until the next one is added.
func (b *Builder) Step(v Value) *Step { return &b.steps[v] }

// Class is v's class.
func (b *Builder) Class(v Value) functions.Class { return b.steps[v].Class }

// Range is v's range.
func (b *Builder) Range(v Value) wide.Range { return b.steps[v].Range }

// ClassFor is Int if r fits it, otherwise Wide.
func ClassFor(r wide.Range) functions.Class {
	if r.Within(wide.Range64) {
		return functions.Int
	}
	return functions.Wide
}

// Int is a constant.
func (b *Builder) Int(v int64) Value { return b.Exact(wide.From(v)) }

// Exact is an Int or Wide constant.
func (b *Builder) Exact(v wide.Int) Value {
	return b.add(Step{Op: Const, Class: ClassFor(wide.Point(v)), Int: v, Range: wide.Point(v)})
}

// Float is a constant.
func (b *Builder) Float(v float64) Value {
	return b.add(Step{Op: Const, Class: functions.Float, Float: v})
}

// Str is a constant.
func (b *Builder) Str(v string) Value { return b.add(Step{Op: Const, Class: functions.Str, Str: v}) }

// Filler is the constant that stands in for v where it has no value.
func (b *Builder) Filler(v Value) Value {
	switch b.Class(v) {
	case functions.Bool:
		return False
	case functions.Float:
		return b.Float(0)
	case functions.Str:
		return b.Str("")
	default:
		return b.Exact(b.Range(v).Lo)
	}
}

// Row is the source row's number.
func (b *Builder) Row() Value {
	return b.add(Step{Op: Row, Class: functions.Int, Range: wide.Between(b.begin, max(b.begin, b.end-1))})
}

// Read is c's value at row: a Load if that is the source row, otherwise a Gather.
func (b *Builder) Read(c *memory.Column, row Value) Value {
	switch {
	case c.Storage.IsInteger():
		return b.read(Step{Class: ClassFor(c.Range), Range: c.Range, Column: c}, row)
	case c.Storage == memory.F32 || c.Storage == memory.F64:
		return b.read(Step{Class: functions.Float, Column: c}, row)
	}
	return b.read(Step{Class: functions.Str, Column: c}, row)
}

// ReadFlag is Read of a buffer with one byte, 0 or 1, for each row.
func (b *Builder) ReadFlag(flags *memory.Buffer, row Value) Value {
	c := &memory.Column{Storage: memory.U8, Len: flags.Size(), Data: flags, Range: boolRange}
	return b.read(Step{Class: functions.Bool, Range: boolRange, Column: c}, row)
}

func (b *Builder) read(s Step, row Value) Value {
	s.Op = Load
	if b.steps[row].Op != Row {
		s.Op, s.Args = Gather, []Value{row}
	}
	return b.add(s)
}

// Hash mixes values of any classes.
func (b *Builder) Hash(values ...Value) Value { return b.mix(Hash, values, wide.Range64) }

// Bucket spreads rows over so many partitions by values of any classes.
func (b *Builder) Bucket(partitions int, values ...Value) Value {
	return b.mix(Bucket, values, wide.Between(0, int64(partitions-1)))
}

func (b *Builder) mix(op Op, values []Value, r wide.Range) Value {
	args := make([]Value, len(values))
	for i, v := range values {
		args[i] = b.Ordinal(v)
	}
	return b.add(Step{Op: op, Class: functions.Int, Args: args, Range: r})
}

// Call runs k where guard is true, converting its arguments. bounds limits an integer result, as its type does.
func (b *Builder) Call(k *functions.Kernel, args []Value, guard Value, bounds wide.Range, pos fault.Pos) Value {
	s := Step{Op: Call, Class: k.Result, Kernel: k, Guard: guard, Fault: k.Fault, Pos: pos, Args: make([]Value, len(args))}
	ranges := make([]wide.Range, len(args))
	for i, a := range args {
		s.Args[i], ranges[i] = b.Convert(a, k.Args[i]), b.Range(a)
	}
	switch k.Result {
	case functions.Bool:
		s.Range = boolRange
	case functions.Int, functions.Wide:
		if s.Range = bounds; k.Range != nil {
			s.Range = clampRange(k.Range(ranges), bounds)
		}
		if k.Result == functions.Int {
			s.Range = clampRange(s.Range, wide.Range64)
		}
	}
	if b.failed != nil {
		return b.narrow(b.tryCall(s))
	}
	return b.narrow(b.add(s))
}

// Contains tests an integer key against s.
func (b *Builder) Contains(s *KeySet, key Value) Value {
	key, fits := b.intKey(key)
	return b.And(fits, b.add(Step{Op: Contains, Class: functions.Bool, Args: []Value{key}, Set: s, Range: boolRange}))
}

// intKey makes an Int of a key, and tells whether it was one; no index or set holds any other.
func (b *Builder) intKey(key Value) (asInt, fits Value) {
	key = b.Ordinal(key)
	if b.Class(key) == functions.Int {
		return key, True
	}
	return b.Confine(key, wide.Range64), b.InRange(key, wide.Range64)
}

// Keep drops the rows for which cond is false.
func (b *Builder) Keep(cond Value) {
	if s := b.steps[cond]; s.Op == And {
		b.Keep(s.Args[0])
		b.Keep(s.Args[1])
	} else if cond != True {
		b.add(Step{Op: Keep, Args: []Value{cond}})
	}
}

// Fail fails the rows for which cond is true.
func (b *Builder) Fail(cond Value, why Blame) {
	if guard := b.And(why.Guard, cond); b.failed != nil {
		b.noteFailure(guard)
	} else if guard != False {
		b.add(Step{Op: Fail, Guard: guard, Fault: why.Fault, Pos: why.Pos})
	}
}

// Insist has v computed, if that can fail, even though nothing may use it.
func (b *Builder) Insist(v Value) {
	seen := map[Value]bool{}
	var fails func(Value) bool
	fails = func(v Value) bool {
		first := !seen[v]
		seen[v] = true
		return first && b.steps[v].Op != Join && (b.steps[v].Fault != "" || slices.ContainsFunc(b.steps[v].Args, fails))
	}
	if fails(v) {
		b.add(Step{Op: Fail, Guard: b.Compare(Ne, v, v), Fault: "internal error: a value differs from itself"})
	}
}

// Mark sets a byte of flags at row, unless that is -1.
func (b *Builder) Mark(flags *memory.Buffer, row Value) {
	c := &memory.Column{Storage: memory.U8, Len: flags.Size(), Data: flags, Range: boolRange}
	b.add(Step{Op: Mark, Args: []Value{row}, Column: c})
}

// Probe looks an integer key up in x where guard is true, and gives the build row. matches, if not nil, builds the
// further condition on a candidate row; the values that it makes cannot be used afterwards.
func (b *Builder) Probe(x *Index, key, guard Value, mode JoinMode, matches func(row Value) Value) Value {
	key, fits := b.intKey(key)
	rows := wide.Between(0, max(x.Rows-1, 0))
	open := b.addNew(Step{Op: Candidate, Class: functions.Int, Args: []Value{key}, Guard: b.And(guard, fits), Index: x, Range: rows})
	cond := True
	if matches != nil {
		cond = matches(open)
	}
	for i := int(open) + 1; i < len(b.steps); i++ {
		delete(b.made, keyOf(&b.steps[i]))
	}
	if mode != EachMatch {
		rows.Lo = wide.From(-1)
	}
	return b.addNew(Step{Op: Join, Class: functions.Int, Mode: mode, Args: []Value{open, cond}, Index: x, Range: rows})
}

// Shape is the program so far with no sink, for questions such as OneToOne and MostRows. It must not be run.
func (b *Builder) Shape() *Program { return &Program{Begin: b.begin, End: b.end, Steps: b.steps} }

// Collect makes a program that outputs values.
func (b *Builder) Collect(name string, values []Value, ordered bool) *Program {
	return b.finish(name, &Collect{Values: values, Ordered: ordered}, nil)
}

// Accumulate describes a reduction of v over the rows that have come this far. Count ignores v. An integer Sum outside
// bounds is the error overflow.
func (b *Builder) Accumulate(reduce Reduce, v, guard Value, bounds wide.Range, overflow error) Accumulator {
	rows := wide.Between(0, b.Shape().MostRows())
	if reduce == Count {
		return Accumulator{Reduce: Count, Guard: guard, Class: functions.Int, Range: rows}
	}
	v = b.Ordinal(v)
	a := Accumulator{Reduce: reduce, Value: v, Guard: guard, Class: b.Class(v), Range: b.Range(v)}
	if reduce == Sum && a.Class != functions.Float {
		total, fits := a.Range.Mul(rows)
		if a.Class == functions.Int {
			a.Class = ClassFor(total)
		}
		if a.Range = clampRange(total, bounds); !fits || a.Range != total {
			a.Overflow = overflow
		}
	}
	return a
}

// Group makes a program that groups by keys, none of which is a Bool.
func (b *Builder) Group(name string, keys []Value, accumulators []Accumulator) *Program {
	sink := &Group{Keys: keys, Accumulators: accumulators}
	if len(keys) == 1 {
		s := &b.steps[keys[0]]
		sink.Sorted = s.Op == Row || s.Op == Load && s.Column.Sorted && s.Class == functions.Int
	}
	return b.finish(name, nil, sink)
}
