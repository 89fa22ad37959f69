package functions

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gqe/gqe/functions/packed"
)

// This file makes, from any kernel, one that maps it over lists.

// eachForm says how. The new kernel's first argument is a list with true for the elements to compute; the others give NULL.
type eachForm struct {
	kernel string
	lists  uint // a bit for each argument that comes as a list
	trying bool // an element that fails gives packed.Failed
	nested bool // a result is a list, struct or map, rather than text
	single bool // a result is rounded to a FLOAT
}

// madeKernels and madeHeaders hold, by name, those that forEach has made so far.
var madeKernels, madeHeaders sync.Map

func forEach(form eachForm) *Kernel {
	flags := form.lists
	for _, flag := range []bool{form.trying, form.nested, form.single} {
		if flags <<= 1; flag {
			flags++
		}
	}
	name := fmt.Sprintf("each_%s_%x", form.kernel, flags)
	if k := LookupKernel(name); k != nil {
		return k
	}
	inner := LookupKernel(form.kernel)
	k := &Kernel{Name: name, Args: append([]Class{Str}, inner.Args...), Result: Str, Allocates: true}
	for i := range inner.Args {
		if form.isList(i) {
			k.Args[i+1] = Str
		}
	}
	if !form.trying {
		k.Fault = inner.Fault
	}
	k.CPU = func(c *Call) error { return form.run(inner, c) }
	if inner.CUDA != "" {
		k.CUDA, k.Headers = "gqe::"+name, slices.Concat(withNeeds("lambda.cuh"), inner.Headers, []string{name + ".cuh"})
		madeHeaders.Store(name+".cuh", form.source(inner, k))
	}
	made, _ := madeKernels.LoadOrStore(name, k)
	return made.(*Kernel)
}

func (f eachForm) isList(arg int) bool { return f.lists>>arg&1 != 0 }

var deviceTypes = [...]string{Bool: "bool", Int: "i64", Wide: "i128", Float: "double", Str: "Str"}

// source is the device function of k, which maps inner.
func (f eachForm) source(inner, k *Kernel) string {
	var params, lists, steps, args []string
	if inner.Fault != "" || inner.Allocates {
		args = append(args, "inner")
	}
	for i, class := range inner.Args {
		params = append(params, fmt.Sprintf(", %s a%d", deviceTypes[k.Args[i+1]], i))
		if !f.isList(i) {
			args = append(args, fmt.Sprint("a", i))
			continue
		}
		lists = append(lists, fmt.Sprintf(", left%d = a%[1]d", i))
		steps = append(steps, fmt.Sprintf("const Str e%d = element.take(left%[1]d); ", i))
		args = append(args, fmt.Sprintf("packed::read<%s>(call, e%d)", deviceTypes[class], i))
	}
	inherited, result := "call", "w.put(result)"
	if f.trying {
		inherited = "{call.control, call.step, &failed}"
	}
	if f.nested {
		result = "w.nested(result)"
	} else if f.single {
		result = "w.put((double)(float)result)"
	}
	return fmt.Sprintf(`namespace gqe {
GQE_COLD Str %s(const Call& call, Str reached%s) {
  return packed::write(call, [&](packed::Writer& w) {
    for (Str left = reached%s; left.n;) {
      packed::Element element(packed::next(left));
      %s
      if (element.skipped(w)) continue;
      bool failed = false;
      const Call& inner = %s;
      const %s result = %s(%s);
      if (failed) w.byte(packed::FAILED); else %s;
    }
  });
}
}
`, k.Name, strings.Join(params, ""), strings.Join(lists, ""), strings.Join(steps, ""), inherited,
		deviceTypes[inner.Result], inner.CUDA, strings.Join(args, ", "), result)
}

// eachBatch is how many elements are gathered, from whole rows, before the inner kernel runs.
const eachBatch = 1024

// eachRun is the room that a call of a mapping kernel works in.
type eachRun struct {
	args     []Vector
	out      Vector
	failed   []bool
	outcomes []byte // for each element: 0 if the inner kernel computes it, or else its one byte
	ends     []int  // in outcomes, of each row's elements
	packed   []byte
}

var eachRuns = sync.Pool{New: func() any { return new(eachRun) }}

func (f eachForm) run(inner *Kernel, c *Call) error {
	r := eachRuns.Get().(*eachRun)
	defer eachRuns.Put(r)
	r.args = slices.Grow(r.args[:0], len(inner.Args))[:len(inner.Args)]
	for first, rows := 0, len(c.Out.Strs); first < rows; first += len(r.ends) {
		r.outcomes, r.ends = r.outcomes[:0], r.ends[:0]
		for i := range r.args {
			r.args[i].truncate()
		}
		count := 0
		for row := first; row < rows && len(r.outcomes) < eachBatch; row++ {
			count += f.gather(r, inner, c, row)
		}
		if err := f.compute(r, inner, c, count); err != nil {
			return err
		}
		if err := f.scatter(r, inner.Result, c, c.Out.Strs[first:]); err != nil {
			return err
		}
	}
	return nil
}

// gather adds the arguments for one row's elements, and counts those that it added.
func (f eachForm) gather(r *eachRun, inner *Kernel, c *Call, row int) (count int) {
	var room [2][8]string
	left, elements := room[0][:0], room[1][:0]
	for i := range inner.Args {
		if left, elements = append(left, ""), append(elements, ""); f.isList(i) {
			left[i] = c.Args[i+1].Strs[row]
		}
	}
	for reached := range packed.Elements(c.Args[0].Strs[row]) {
		var outcome byte
		for i := range left {
			switch elements[i], left[i] = packed.Next(left[i]); {
			case elements[i] == packed.Failed:
				outcome = packed.Failed[0]
			case outcome == 0 && f.isList(i) && packed.IsNull(elements[i]):
				outcome = packed.Null[0]
			}
		}
		if reached != packed.True {
			outcome = packed.Null[0]
		}
		if r.outcomes = append(r.outcomes, outcome); outcome != 0 {
			continue
		}
		count++
		for i, class := range inner.Args {
			if f.isList(i) {
				r.args[i].appendElement(class, elements[i])
			} else {
				r.args[i].appendRow(class, &c.Args[i+1], row)
			}
		}
	}
	r.ends = append(r.ends, len(r.outcomes))
	return count
}

func (f eachForm) compute(r *eachRun, inner *Kernel, c *Call, count int) error {
	r.failed = zeroes(r.failed, count)
	if count == 0 {
		return nil
	}
	call := &Call{Args: make([]Vector, len(r.args)), Out: r.out.sized(inner.Result, count), Alloc: c.Alloc}
	for i, class := range inner.Args {
		call.Args[i] = r.args[i].only(class)
		call.Args[i].Const = !f.isList(i) && c.Args[i+1].Const
	}
	if f.trying {
		return inner.Try(call, r.failed)
	}
	return inner.CPU(call)
}

func (f eachForm) scatter(r *eachRun, class Class, c *Call, out []string) (err error) {
	start, at := 0, 0
	for row, end := range r.ends {
		b := r.packed[:0]
		for _, outcome := range r.outcomes[start:end] {
			switch {
			case outcome != 0:
				b = append(b, outcome)
				continue
			case r.failed[at]:
				b = append(b, packed.Failed...)
			case f.nested:
				b = packed.AppendNested(b, r.out.Strs[at])
			case f.single:
				b = packed.AppendFloat(b, float64(float32(r.out.Floats[at])))
			default:
				b = r.out.packRow(b, class, at)
			}
			at++
		}
		r.packed, start = b, end
		if out[row], err = c.keep(b); err != nil {
			return err
		}
	}
	return nil
}
