package functions

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/gpu/emulator"
	"github.com/gqe/gqe/internal/wide"
	"github.com/gqe/gqe/plan"
)

// A cell is a value on the device: an integer, a float's bits, or a string's address and size.
type cell struct{ Lo, Hi uint64 }

// A deviceRow is one call of a device function, with a gqe::Control of its own so that it can fail alone.
type deviceRow struct {
	Stop, Fault                       uint32
	Rows, ArenaUsed, ArenaSize, Arena uint64
	Args                              [5]cell
	Result                            cell
}

const harness = `
struct Cell {
  u64 lo, hi;
  __device__ i128 wide() const { return (i128)((u128)hi << 64 | lo); }
  __device__ void set(i128 v) { lo = (u64)v, hi = (u64)(v >> 64); }
  __device__ void set(i64 v) { set((i128)v); }
  __device__ void set(bool v) { set((i128)v); }
  __device__ void set(double v) { lo = __double_as_longlong(v); }
  __device__ void set(Str v) { lo = (u64)v.p, hi = v.n; }
};
struct Row { gqe::Control control; Cell args[5], result; };
struct Params { Row* rows; u64 kernel; };
extern "C" __global__ void twins(const Params p) {
  Row& row = p.rows[blockIdx.x * blockDim.x + threadIdx.x];
  gqe::Call call{&row.control, 0};
  switch (p.kernel) {
`

var cellReaders = [...]string{
	Bool: "(bool)%s.lo", Int: "(i64)%s.lo", Wide: "%s.wide()", Float: "__longlong_as_double(%s.lo)", Str: "Str{(const u8*)%s.lo, (i64)%[1]s.hi}",
}

// harnessFor is one CUDA kernel that calls any of all, by its position.
func harnessFor(all []*Kernel) string {
	headers, cases := []string{"base.cuh"}, ""
	for i, k := range all {
		headers = append(headers, k.Headers...)
		var args []string
		if k.Fault != "" || k.Allocates {
			args = append(args, "call")
		}
		for j, class := range k.Args {
			args = append(args, fmt.Sprintf(cellReaders[class], fmt.Sprintf("row.args[%d]", j)))
		}
		cases += fmt.Sprintf("case %d: row.result.set(%s(%s)); break;\n", i, k.CUDA, strings.Join(args, ", "))
	}
	source := ""
	for i, name := range headers {
		if slices.Index(headers, name) == i {
			source += Header(name)
		}
	}
	return source + harness + cases + "}\n}\n"
}

// allKernels lists those that have device code.
func allKernels() (all []*Kernel) {
	for _, name := range slices.Sorted(maps.Keys(kernels)) {
		if k := kernels[name]; k.CUDA != "" {
			all = append(all, k)
		}
	}
	return all
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onCPU(k *Kernel, args []plan.Value) (plan.Value, error) {
	vector := func(v plan.Value) Vector {
		return Vector{Bools: []bool{v.Int.Lo != 0}, Ints: []int64{v.Int.Int64()}, Wides: []wide.Int{v.Int}, Floats: []float64{v.Float}, Strs: []string{v.Str}}
	}
	c := Call{Out: vector(plan.Value{}), Alloc: func(size int) ([]byte, error) { return make([]byte, size), nil }}
	for _, a := range args {
		c.Args = append(c.Args, vector(a))
	}
	err := k.CPU(&c)
	if c.Out.Bools[0] {
		c.Out.Ints[0] = 1
	}
	return plan.Value{Int: c.Out.Wides[0].Add(wide.From(c.Out.Ints[0])), Float: c.Out.Floats[0], Str: c.Out.Strs[0]}, err
}

// onDevice gives a NULL for each row that fails.
func onDevice(t *testing.T, d *emulator.Driver, launch func(rows uintptr), k *Kernel, rows [][]plan.Value) []plan.Value {
	const textPerRow, sharedText = 1024, 1 << 20
	arenaPerRow := 0
	if k.Allocates {
		arenaPerRow = 2048
	}
	size := int64(len(rows)*(binary.Size(deviceRow{})+textPerRow+arenaPerRow) + sharedText)
	base := must(d.Allocate(size))
	defer d.Free(base, size)

	calls := make([]deviceRow, len(rows))
	image := make([]byte, binary.Size(calls), size)
	placed := map[string]cell{}
	next := func() uint64 { return uint64(base) + uint64(len(image)) }
	for i, args := range rows {
		for j, a := range args {
			switch calls[i].Args[j] = (cell{a.Int.Lo, uint64(a.Int.Hi)}); {
			case k.Args[j] == Float:
				calls[i].Args[j].Lo = math.Float64bits(a.Float)
			case len(a.Str) > textPerRow && placed[a.Str] != (cell{}): // a table that many rows take
				calls[i].Args[j] = placed[a.Str]
			case a.Str != "": // strings adjoin, so a function that looks past one finds likely bytes
				calls[i].Args[j] = cell{next(), uint64(len(a.Str))}
				placed[a.Str] = calls[i].Args[j]
				image = append(image, a.Str...)
			}
		}
	}
	for i := range calls {
		calls[i].Arena, calls[i].ArenaSize = next()+uint64(i*arenaPerRow), uint64(arenaPerRow)
	}
	must(binary.Encode(image, binary.LittleEndian, calls))
	succeed(t, d.Write(base, image))
	launch(base)
	if k.Allocates {
		image = image[:size]
	}
	succeed(t, d.Read(image, base))
	must(binary.Decode(image, binary.LittleEndian, calls))

	results := make([]plan.Value, len(rows))
	for i, call := range calls {
		switch r := call.Result; {
		case call.Stop != 0:
			results[i].Null = true
		case k.Result == Float:
			results[i].Float = math.Float64frombits(r.Lo)
		case k.Result != Str:
			results[i].Int = wide.Int{Lo: r.Lo, Hi: int64(r.Hi)}
		case r.Hi > 0:
			results[i].Str = string(image[r.Lo-uint64(base):][:r.Hi])
		}
	}
	return results
}

// agree allows a little error only to the functions of the C library, which the two sides each have their own of.
func agree(k *Kernel, a, b plan.Value) bool {
	if k.Result != Float || a.Null || b.Null {
		return a == b
	}
	near := (len(k.Headers) == 0 || k == entropyOfCounts) && math.Abs(a.Float-b.Float) <= 1e-9*math.Abs(a.Float)+1e-320 && !math.IsInf(a.Float, 0)
	return near || math.Float64bits(a.Float) == math.Float64bits(b.Float) || math.IsNaN(a.Float) && math.IsNaN(b.Float)
}

func TestDeviceFunctionsEqualTheirLoops(t *testing.T) {
	const threads = 64
	blocks := 32
	if os.Getenv("GQE_FULL") == "1" {
		blocks = 256
	}
	d, all := emulator.ForTest(t), allKernels()
	module, err := d.Load(t.Context(), harnessFor(all))
	succeed(t, err)
	for number, k := range all {
		t.Run(k.Name, func(t *testing.T) {
			r := rand.New(rand.NewPCG(2, 2))
			rows := make([][]plan.Value, blocks*threads)
			for i := range rows {
				rows[i] = argumentsFor(r, k)
			}
			got := onDevice(t, d, func(at uintptr) {
				params := must(binary.Append(nil, binary.LittleEndian, []uint64{uint64(at), uint64(number)}))
				succeed(t, d.Launch(must(module.Kernel("twins")), blocks, threads, 0, params))
			}, k, rows)
			passed := 0
			for i, args := range rows {
				want, err := onCPU(k, args)
				if err == nil {
					passed++
				} else if want = (plan.Value{Null: true}); k.Fault == "" || !strings.HasPrefix(err.Error(), k.Fault) {
					t.Fatalf("%#v fails with %q, which is not the kernel's Fault", args, err)
				}
				if !agree(k, want, got[i]) {
					t.Fatalf("%+v\nCPU:    %+v\ndevice: %+v", args, want, got[i])
				}
			}
			if passed < len(rows)/20 {
				t.Errorf("only %d of %d rows have a result; give the kernel a case in argumentsFor", passed, len(rows))
			}
		})
	}
}

// A pipeline includes only the headers of its own kernels, so each must name all that it needs.
func TestEveryHeaderCompilesAlone(t *testing.T) {
	d := emulator.ForTest(t)
	used, byHeaders := map[string]bool{"base.cuh": true}, map[string][]*Kernel{}
	for _, k := range allKernels() {
		key := strings.Join(k.Headers, " ")
		byHeaders[key] = append(byHeaders[key], k)
		for _, name := range k.Headers {
			used[name] = true
		}
	}
	for _, file := range must(headerFiles.ReadDir("cuda")) {
		if !used[file.Name()] {
			t.Errorf("no kernel uses %s", file.Name())
		}
	}
	for headers, users := range byHeaders {
		if _, err := d.Load(t.Context(), harnessFor(users)); err != nil {
			t.Errorf("%s: %v", headers, err)
		}
	}
}

// Lowering drops overflow checks and sizes arrays by these ranges.
func TestResultsLieInTheirRanges(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for _, k := range allKernels() {
		for i := 0; k.Range != nil && i < 2000; i++ {
			args, others := argumentsFor(r, k), argumentsFor(r, k)
			ranges := make([]wide.Range, len(args))
			for j, a := range args {
				ranges[j] = wide.Point(a.Int).Union(wide.Point(pick(r, a, others[j]).Int))
			}
			if got, err := onCPU(k, args); err == nil && !k.Range(ranges).Has(got.Int) {
				t.Fatalf("%s%v = %v, outside %v for %v", k.Name, args, got.Int, k.Range(ranges), ranges)
			}
		}
	}
}
