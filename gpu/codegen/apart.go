package codegen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/pipeline"
)

// mostInlineCalls is how many heavy calls a kernel may have and still be optimised as a whole. That takes time which
// grows much faster than their number, and beside the work of several such calls it gains little.
const mostInlineCalls = 3

// heavyCalls finds the calls to keep out of line: none, unless there are too many.
func heavyCalls(steps []pipeline.Step) []int {
	var heavy []int
	for i := range steps {
		if steps[i].Op == pipeline.Call && isHeavy(steps[i].Kernel) {
			heavy = append(heavy, i)
		}
	}
	if len(heavy) <= mostInlineCalls {
		return nil
	}
	return heavy
}

// isHeavy is true of what builds text or lists, and of what reads them with the help of large functions.
func isHeavy(k *functions.Kernel) bool {
	return k.Allocates || slices.Contains(k.Args, functions.Str) && slices.ContainsFunc(k.Headers, func(name string) bool {
		return strings.Contains(functions.Header(name), "GQE_COLD")
	})
}

// callee is the function that a Call step names. For a heavy one it is a wrapper that is compiled once for all its calls.
func (g *generator) callee(v pipeline.Value) string {
	s := &g.Steps[v]
	if _, found := slices.BinarySearch(g.heavy, int(v)); !found {
		return s.Kernel.CUDA
	}
	var params, args []string
	if s.Kernel.Fault != "" || s.Kernel.Allocates {
		params, args = append(params, "const gqe::Call& call"), append(args, "call")
	}
	for i, a := range s.Args {
		params, args = append(params, fmt.Sprintf("%s a%d", classTypes[g.Steps[a].Class], i)), append(args, fmt.Sprint("a", i))
	}
	wrapper := fmt.Sprintf("(%s) -> %s { return %s(%s); }", strings.Join(params, ", "), classTypes[s.Class], s.Kernel.CUDA, strings.Join(args, ", "))
	need(&g.wrappers, wrapper)
	return fmt.Sprint("apart", slices.Index(g.wrappers, wrapper))
}
