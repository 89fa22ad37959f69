package records

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	arrowmem "github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/shuffle"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// The columns that tests route by. Each is a function of one small number, and rises with it.
const (
	idColumn = iota
	intKey
	unsignedKey
	floatKey
	stringKey
	dictionaryKey
)

var testSchema = func() *arrow.Schema {
	var fields []arrow.Field
	for i, t := range []arrow.DataType{
		arrow.PrimitiveTypes.Int64, arrow.PrimitiveTypes.Int16, arrow.PrimitiveTypes.Uint64, arrow.PrimitiveTypes.Float32,
		arrow.BinaryTypes.LargeString, &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int16, ValueType: arrow.BinaryTypes.String},
		arrow.FixedWidthTypes.Boolean, arrow.FixedWidthTypes.Timestamp_ns, &arrow.Decimal256Type{Precision: 50}, arrow.BinaryTypes.StringView,
	} {
		fields = append(fields, arrow.Field{Name: fmt.Sprint("c", i), Type: t, Nullable: true})
	}
	return arrow.NewSchema(fields, nil)
}()

const nullKey = 200

// input is each rank's records, and each row's text and number by its id.
type input struct {
	records [][]arrow.RecordBatch
	text    []string
	key     []int
}

func rowText(record arrow.RecordBatch, row int) (text string) {
	for _, c := range record.Columns() {
		text += c.ValueStr(row) + "|"
	}
	return text
}

func newInput(t *testing.T, seed uint64, ranks, most int) (in input) {
	random, builder := rand.New(rand.NewPCG(seed, 0)), array.NewRecordBuilder(arrowmem.DefaultAllocator, testSchema)
	in.records = make([][]arrow.RecordBatch, ranks)
	for rank := range ranks {
		for _, rows := range []int{random.IntN(5), random.IntN(5), most, 0, random.IntN(most)} {
			for range rows {
				k := min(random.IntN(1+random.IntN(300)), nullKey) // low keys are hot
				for i, value := range []any{
					len(in.key), k - 50, uint64(k) << 56, float32(k-50) / 4, fmt.Sprintf("%03d%s", k, strings.Repeat("é", k%9)), fmt.Sprintf("%03d", k),
					k%3 == 0, "2001-02-03T04:05:06.123456789Z", -k, strings.Repeat("v", random.IntN(200)),
				} {
					if i != idColumn && k == nullKey || i > dictionaryKey && random.IntN(9) == 0 {
						builder.Field(i).AppendNull()
					} else {
						must(t, builder.Field(i).AppendValueFromString(fmt.Sprint(value)))
					}
				}
				in.key = append(in.key, k)
			}
			record := builder.NewRecordBatch()
			for row := range rows {
				in.text = append(in.text, rowText(record, row))
			}
			in.records[rank] = append(in.records[rank], record.NewSlice(0, int64(rows/3)), record.NewSlice(int64(rows/3), int64(rows)))
		}
	}
	return in
}

// exchange shuffles the input, checks that every row comes out once, unchanged and in order, and gives each partition's ids.
func exchange(t *testing.T, in input, o Options, start func(*Rank, []arrow.RecordBatch) (*Shuffle, error)) map[int][]int64 {
	var mu sync.Mutex
	var running sync.WaitGroup
	ids, spilled := map[int][]int64{}, int64(0)
	run := func(r *Rank, records []arrow.RecordBatch) error {
		s, err := start(r, records)
		if err != nil {
			return err
		}
		defer s.Close()
		for _, record := range records {
			err = cmp.Or(err, s.Insert(t.Context(), record))
		}
		for err = cmp.Or(err, s.Finish(t.Context())); err == nil; {
			p, ok, failure := s.Next(t.Context())
			if !ok {
				return cmp.Or(failure, s.Wait(t.Context()))
			}
			err = s.Extract(t.Context(), p, func(record arrow.RecordBatch) error {
				mu.Lock()
				defer mu.Unlock()
				for row, id := range record.Column(idColumn).(*array.Int64).Values() {
					if ids[p] = append(ids[p], id); rowText(record, row) != in.text[id] {
						return fmt.Errorf("got %s, want %s", rowText(record, row), in.text[id])
					}
				}
				return nil
			})
		}
		return err
	}
	o.SpillDir = t.TempDir()
	var ranks []*Rank
	for _, o.Communicator = range shuffle.InProcess(len(in.records)) {
		r, err := Open(o)
		must(t, err)
		ranks = append(ranks, r)
	}
	for i, r := range ranks {
		running.Go(func() {
			if err := run(r, in.records[i]); err != nil {
				t.Errorf("rank %d: %v", i, err)
			}
		})
	}
	running.Wait()
	for _, r := range ranks {
		must(t, r.Close())
		spilled += r.Traffic().ToDisk.Bytes + r.Traffic().ToHost.Bytes
		if left := r.rank.Tiers.Disk().InUse(); left != 0 {
			t.Errorf("%d bytes are left on the disk", left)
		}
	}
	var all []int64
	for p, some := range ids {
		if all = append(all, some...); !slices.IsSorted(some) {
			t.Errorf("partition %d is out of order", p)
		}
	}
	if slices.Sort(all); len(all) != len(in.key) || len(slices.Compact(all)) != len(in.key) || spilled == 0 {
		t.Errorf("%d of %d rows came out, or some twice; %d bytes spilled", len(all), len(in.key), spilled)
	}
	return ids
}

func testRouting(t *testing.T, o Options, seed uint64, rows int) map[int][]int64 {
	const partitions = 4
	in, key := newInput(t, seed, 1+int(seed%4), rows), intKey+int(seed%5)
	hashed := exchange(t, in, o, func(r *Rank, _ []arrow.RecordBatch) (*Shuffle, error) { return r.ByHash(testSchema, partitions, key) })
	home := map[int]int{}
	for p, ids := range hashed {
		for _, id := range ids {
			if other, seen := home[in.key[id]]; seen && other != p || len(hashed) != partitions {
				t.Fatalf("key %d is in partitions %d and %d, of %d", in.key[id], p, other, len(hashed))
			}
			home[in.key[id]] = p
		}
	}

	order := []Order{{Column: key, Desc: seed%2 == 1, NullsFirst: seed%2 == 1}, {Column: idColumn}}
	ranged := exchange(t, in, o, func(r *Rank, records []arrow.RecordBatch) (*Shuffle, error) {
		splitters, err := r.Splitters(t.Context(), testSchema, order, partitions, records...)
		if err != nil {
			return nil, err
		}
		return r.ByRange(testSchema, order, splitters)
	})
	compare := func(a, b int64) int { return cmp.Or((in.key[a]-in.key[b])*(1-2*int(seed%2)), int(a-b)) }
	for p := range partitions {
		if share := len(ranged[p]) * partitions; share < len(in.key)*2/3 || share > len(in.key)*4/3 {
			t.Fatalf("range %d has %d of %d rows", p, len(ranged[p]), len(in.key))
		}
		if p > 0 && compare(slices.MaxFunc(ranged[p-1], compare), slices.MinFunc(ranged[p], compare)) > 0 {
			t.Errorf("range %d overlaps the one before", p)
		}
	}
	return hashed
}

func TestRoutingOnTheCPU(t *testing.T) {
	for seed := range uint64(5) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			testRouting(t, Options{Device: CPU, Threads: 1, HostMemory: 512 << 10}, seed, 2500)
		})
	}
}

// lent is a driver that its test closes.
type lent struct{ cuda.Driver }

func (lent) Close() error { return nil }

func TestRoutingOnTheGPU(t *testing.T) {
	driver, connect := emulator.ForTest(t), shared.connect
	shared.connect = func() (cuda.Driver, error) { return lent{driver}, nil }
	defer func() { shared.connect = connect }()
	const seed, rows = 13, 600
	onGPU := testRouting(t, Options{Device: GPU, GPUMemory: 192 << 10, HostMemory: 128 << 10}, seed, rows)
	onCPU := testRouting(t, Options{Device: CPU, Threads: 1, HostMemory: 192 << 10}, seed, rows)
	if fmt.Sprint(onGPU) != fmt.Sprint(onCPU) || driver.Launches() == 0 {
		t.Errorf("the devices hash differently, or %d launches are too few", driver.Launches())
	}
}

func TestMisuseIsRefused(t *testing.T) {
	r, err := Open(Options{Device: CPU})
	must(t, err)
	record, ids := newInput(t, 0, 1, 9).records[0][5], arrow.NewSchema(testSchema.Fields()[:1], nil)
	splitters := array.NewRecordBatch(ids, record.Columns()[:1], record.NumRows())
	s, err := r.ByHash(testSchema, 2, 0)
	must(t, err, s.Finish(t.Context()))
	failure := func(_ any, err error) error { return err }
	for words, err := range map[string]error{
		"no device":            failure(Open(Options{Device: "tpu"})),
		"negative":             failure(Open(Options{HostMemory: -1})),
		"at least one key":     failure(r.ByHash(testSchema, 2)),
		"no key column 10":     failure(r.ByHash(testSchema, 2, 10)),
		"at most 256":          failure(r.ByHash(testSchema, 257, 0)),
		"cannot be shuffled":   failure(r.ByHash(arrow.NewSchema([]arrow.Field{{Type: arrow.ListOf(arrow.Null)}}, nil), 2, 0)),
		"has no order":         failure(r.ByRange(testSchema, []Order{{Column: 8}}, nil)),
		"column for each term": failure(r.ByRange(testSchema, []Order{{Column: 1}}, splitters)),
		"give them in order":   failure(r.ByRange(testSchema, []Order{{Desc: true}}, splitters)),
		"must have 1 columns":  failure(r.Splitters(t.Context(), ids, []Order{{}}, 2, record)),
		"must have 10 columns": s.Insert(t.Context(), splitters),
		"closed":               s.Insert(t.Context(), record),
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
	s.Close()
	must(t, r.Close(), r.Close())
}
