package substrait

import (
	"bytes"
	"fmt"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/gqe/gqe/internal/limit"
	"github.com/gqe/gqe/substrait/internal/message"
)

// Specification is the newest version of Substrait whose fields are all known.
var Specification = fmt.Sprintf("0.%d.0", message.Specification)

// checkSize refuses a plan that is too large before it is decoded, which takes many times its own bytes.
func (r *reader) checkSize(data []byte, isJSON bool) {
	switch {
	case len(data) > limit.Text:
		r.fail("the plan is longer than %d MiB; read its values from a file", limit.Text>>20)
	case isJSON:
		r.countFields(bytes.Count(data, []byte(",")) + bytes.Count(data, []byte(":")))
	case len(data) > limit.Tokens:
		r.audit(data, (&pb.Plan{}).ProtoReflect().Descriptor(), false)
	}
	r.fields = 0
}

func (r *reader) countFields(n int) {
	if r.fields += n; r.fields > limit.Tokens {
		r.fail("the plan has more than %d fields; read its values from a file", limit.Tokens)
	}
}

// descend starts on a relation or an expression, at the given field. Every cycle in the reader passes through
// `defer r.ascend(r.descend(...))`.
func (r *reader) descend(field string, index int) int {
	mark := r.pushAt(field, index)
	r.depth++
	r.reach(r.depth)
	if err := r.ctx.Err(); err != nil {
		panic(failure{err})
	}
	return mark
}

func (r *reader) ascend(mark int) {
	r.depth--
	r.pop(mark)
}

func (r *reader) reach(depth int) {
	if r.deepest = max(r.deepest, depth); depth > limit.Depth {
		r.fail("relations and expressions nest more than %d deep", limit.Depth)
	}
}

// spend counts nodes toward the plan's size. Some functions read an argument twice, so a short plan can mean a huge one.
func (r *reader) spend(nodes int) {
	if r.room -= nodes; r.room < 0 {
		r.fail("the plan is too large once each repeated part is written out; compute such parts in a project")
	}
}
