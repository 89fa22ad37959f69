package substrait

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gqe/gqe/internal/fault"
)

// trail is the path from the plan to the message being read, by the JSON names of the fields.
type trail struct{ steps []step }

type step struct {
	field string
	index int // negative unless the field is repeated
}

const single = -1

// push goes into a field. Its result is for pop, which undoes this step and any later ones.
func (t *trail) push(field string) int { return t.pushAt(field, single) }

func (t *trail) pushAt(field string, index int) int {
	t.steps = append(t.steps, step{field, index})
	return len(t.steps) - 1
}

func (t *trail) pop(mark int) { t.steps = t.steps[:min(mark, len(t.steps))] }

func (t *trail) path() string {
	const shown = 24 // at each end
	var parts []string
	for i, s := range t.steps {
		switch hidden := len(t.steps) - 2*shown; {
		case i == shown && hidden > 0:
			parts = append(parts, fmt.Sprintf("(%d more)", hidden))
		case i > shown && i < shown+hidden:
		case s.index < 0:
			parts = append(parts, s.field)
		default:
			parts = append(parts, s.field+"["+strconv.Itoa(s.index)+"]")
		}
	}
	return strings.Join(parts, ".")
}

// check stops the reading at an error, and adds the path to it.
func (t *trail) check(err error) {
	if err == nil {
		return
	}
	if len(t.steps) > 0 {
		err = fmt.Errorf("%w (at %s)", err, t.path())
	}
	kind := fault.KindOf(err)
	if kind == 0 {
		kind = fault.Query
	}
	panic(failure{&fault.Error{Kind: kind, Err: err}})
}

// failure carries the first error up to Read as a panic.
type failure struct{ err error }

func (t *trail) fail(format string, args ...any) { t.check(fault.New(fault.Query, format, args...)) }

// refuse reports a valid plan that gqe does not run.
func (t *trail) refuse(format string, args ...any) {
	t.check(fault.New(fault.Unsupported, format, args...))
}
