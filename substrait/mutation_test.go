package substrait_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/anypb"

	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/substrait/extension"
)

const sampleRows = ` from (values (1, 'a', 1.5::double, [1, 2], {'x': 1, 'y': 'p'}, time '01:00', interval 1 day, true, map {1: 2.5}),
	(2, null, 2, [], null, '23:00', interval 1 month, false, null), (2, '[3]', null, null, (2, 'q'), null, null, null, map {})) t(n, s, f, l, r, c, i, b, m)`

// writtenQueries says of each query whether its plan needs nothing of gqe's extension.
var writtenQueries = map[string]bool{
	"select rank() over w, lag(n, 2) over w, sum(n) over w from (values (1), (3)) t(n) window w as (order by n range 2 preceding)": true,
	"select list_transform([n], lambda x: x + n), try_cast(n as tinyint), (n, 1) from (values (1), (300)) t(n)":                    true,

	"select sum(n) filter (b) over (partition by b order by f groups between n preceding and 1 following exclude ties)" + sampleRows:          false,
	"select min(s) over (order by c range interval 1 hour preceding), count(*) over (order by i range interval 1 day preceding)" + sampleRows: false,
	"select nth_value(s, n order by f ignore nulls) over (order by f range 0.5 preceding), ntile(2) over (order by s)" + sampleRows:           false,
	"select string_agg(s, '-' order by f), list(distinct r), quantile_cont(f, [0.5]), arg_max(l, n), mode(i)" + sampleRows:                    false,
	"select list_filter(l, lambda x, k: x > k), r.y, m[n], {'k': r, 'l': [n]}, try_cast(s as json), to_json(r), list_zip(l, l)" + sampleRows:  false,
	"select n, unnest(l), v" + sampleRows + " left join lateral (select max(k) from range(3) u(k) where k < n) w(v) on true":                  false,
	"select n, k" + sampleRows + " asof join range(3) u(k) on n >= k":                                                                         false,
	"with recursive r(n, l) as (select 1, [1] union select n + 1, l || [n] from r where n < 3) from r":                                        false,
}

// TestMutatedPlans changes one field at a time in the plans that gqe writes. Each must then run, or be refused.
func TestMutatedPlans(t *testing.T) {
	e, rounds := open(t), 40
	if os.Getenv("GQE_FULL") != "" {
		rounds = 1500
	}
	for sql, standard := range writtenQueries {
		var out bytes.Buffer
		_, err := e.Explain(t.Context(), &out, sql, "substrait", false)
		must(t, err)
		must(t, drain(t.Context(), e, out.Bytes()))
		if own := bytes.Contains(out.Bytes(), []byte(extension.URN)) || bytes.Contains(out.Bytes(), []byte("/gqe.")); own && standard {
			t.Errorf("the plan of %s uses gqe's extension", sql)
		}
		random := rand.New(rand.NewPCG(1, uint64(len(sql))))
		for range rounds {
			var p pb.Plan
			must(t, proto.Unmarshal(out.Bytes(), &p))
			mutate(t, &p, random)
			data, err := proto.Marshal(&p)
			must(t, err)
			ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond) // a recursion may no longer end
			if err := drain(ctx, e, data); fault.KindOf(err) == fault.Internal {
				t.Errorf("%v, from a change to %s:\n%s", err, sql, protojson.MarshalOptions{}.Format(&p))
			}
			cancel()
		}
	}
}

func drain(ctx context.Context, e *engine.Engine, plan []byte) error {
	result, err := e.QuerySubstrait(ctx, plan)
	if err != nil {
		return err
	}
	defer result.Release()
	for result.Next() {
	}
	return result.Err()
}

// messagesIn lists m and those inside it. Of a virtual table's many cells it takes none.
func messagesIn(m protoreflect.Message) []protoreflect.Message {
	all, fields := []protoreflect.Message{m}, m.Descriptor().Fields()
	for i := range fields.Len() {
		switch f := fields.Get(i); {
		case f.Message() == nil || !m.Has(f) || f.Name() == "virtual_table" || f.Name() == "base_schema":
		case f.IsList():
			for j := range m.Get(f).List().Len() {
				all = append(all, messagesIn(m.Get(f).List().Get(j).Message())...)
			}
		default:
			all = append(all, messagesIn(m.Get(f).Message())...)
		}
	}
	return all
}

// mutate clears a field, gives it a small number, or puts another message of the same type in its place.
func mutate(t *testing.T, root proto.Message, random *rand.Rand) {
	all := messagesIn(root.ProtoReflect())
	m := all[random.IntN(len(all))]
	if detail, ok := m.Interface().(*anypb.Any); ok {
		inner, err := detail.UnmarshalNew()
		must(t, err)
		mutate(t, inner, random)
		must(t, detail.MarshalFrom(inner))
		return
	}
	fields := m.Descriptor().Fields()
	if fields.Len() == 0 || random.IntN(2) == 0 {
		twins := slices.DeleteFunc(all, func(other protoreflect.Message) bool { return other.Descriptor() != m.Descriptor() })
		replacement := proto.Clone(twins[random.IntN(len(twins))].Interface())
		proto.Reset(m.Interface())
		proto.Merge(m.Interface(), replacement)
		return
	}
	switch f, n := fields.Get(random.IntN(fields.Len())), random.Int32N(12)-1; {
	case f.IsList() || f.Kind() == protoreflect.StringKind || f.Kind() == protoreflect.BytesKind || f.Message() != nil && m.Has(f):
		m.Clear(f)
	case f.Message() != nil:
		m.Mutable(f)
	case f.Kind() == protoreflect.BoolKind:
		m.Set(f, protoreflect.ValueOfBool(!m.Get(f).Bool()))
	case f.Kind() == protoreflect.EnumKind:
		m.Set(f, protoreflect.ValueOfEnum(protoreflect.EnumNumber(n%4)))
	case f.Kind() == protoreflect.Int32Kind:
		m.Set(f, protoreflect.ValueOfInt32(n))
	case f.Kind() == protoreflect.Uint32Kind:
		m.Set(f, protoreflect.ValueOfUint32(uint32(n)))
	case f.Kind() == protoreflect.Int64Kind:
		m.Set(f, protoreflect.ValueOfInt64(int64(n)))
	}
}
