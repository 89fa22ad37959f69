package emulator

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/fault"
)

const heading = `
typedef unsigned int u32;
typedef long long i64;
typedef unsigned long long u64;
struct Params { u64* out; u64 n; };
extern __shared__ u64 dynamic_shared[];
`

// source makes a module with a kernel k0, k1, ... for each body. A body sees p, t (its thread) and lane.
func source(bodies ...string) string {
	text := heading
	for i, body := range bodies {
		text += fmt.Sprintf(`extern "C" __global__ void __launch_bounds__(256) k%d(const Params p) {
			const u32 t = threadIdx.x, lane = t %% 32; (void)lane; %s }`+"\n", i, body)
	}
	return text
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, kind fault.Kind, text string) {
	t.Helper()
	if fault.KindOf(err) != kind || !strings.Contains(err.Error(), text) {
		t.Fatalf("got %v (kind %d); want kind %d and %q", err, fault.KindOf(err), kind, text)
	}
}

func load(t *testing.T, d *Driver, text string, index int) cuda.Kernel {
	t.Helper()
	m, err := d.Load(t.Context(), text)
	check(t, err)
	return must(m.Kernel(fmt.Sprint("k", index)))
}

func params(out uintptr, n uint64) []byte {
	return must(binary.Append(nil, binary.LittleEndian, []uint64{uint64(out), n}))
}

// run launches k with p.n zeroed words at p.out, and 2 KiB of dynamic shared memory, and returns those words.
func run(t *testing.T, d *Driver, k cuda.Kernel, blocks, threads, words int) ([]uint64, error) {
	t.Helper()
	size := int64(words) * 8
	out := must(d.Allocate(size))
	defer d.Free(out, size)
	check(t, d.Fill(out, 0, size))
	check(t, d.Launch(k, blocks, threads, 2048, params(out, uint64(words))))
	raw, result := make([]byte, size), make([]uint64, words)
	err := d.Read(raw, out)
	must(binary.Decode(raw, binary.LittleEndian, result))
	return result, err
}

const poisonWord = poison * 0x0101010101010101

func choose[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func TestThreadsCooperate(t *testing.T) {
	const blocks, threads = 2, 96 // both orders of warps
	cases := []struct {
		body string // sets r
		want func(t, lane uint64) uint64
	}{
		{`r = blockDim.x * 1000 + gridDim.x`, func(_, _ uint64) uint64 { return 96002 }},
		{`__shared__ u64 s[96]; s[t] = t * 3; __syncthreads(); r = s[95 - t]`, func(t, _ uint64) uint64 { return (95 - t) * 3 }},
		{`dynamic_shared[t] = t; __syncthreads(); r = dynamic_shared[(t + 40) % 96]`, func(t, _ uint64) uint64 { return (t + 40) % 96 }},
		{`static __shared__ volatile u64 s[96]; r = s[t]; s[t] = 1`, func(_, _ uint64) uint64 { return poisonWord }},
		{`r = dynamic_shared[t]; dynamic_shared[t] = 1`, func(_, _ uint64) uint64 { return poisonWord }},
		{`dynamic_shared[t] = t; __syncwarp(); r = dynamic_shared[t ^ 31]`, func(t, _ uint64) uint64 { return t ^ 31 }},
		{`r = __syncthreads_count(t % 3 == 0) * 100 + __syncthreads_or(t == 5) * 10 + __syncthreads_and(t != 5)`,
			func(_, _ uint64) uint64 { return 3210 }},
		{`if (t % 2) return; r = __syncthreads_count(1)`, func(t, _ uint64) uint64 { return (1 - t%2) * 48 }},
		{`if (lane > 3) return; r = __ballot_sync(~0u, 1)`, func(_, l uint64) uint64 { return choose[uint64](l > 3, 0, 15) }},
		{`r = __ballot_sync(~0u, lane & 2)`, func(_, _ uint64) uint64 { return 0xcccccccc }},
		{`r = __any_sync(~0u, t == 40) * 2 + __all_sync(~0u, t > 0)`, func(t, _ uint64) uint64 { return []uint64{0, 3, 1}[t/32] }},
		{`r = __shfl_sync(~0u, (u64)t << 33, 37)`, func(t, _ uint64) uint64 { return (t&^31 + 5) << 33 }},
		{`r = __shfl_sync(~0u, t, 9, 8)`, func(t, _ uint64) uint64 { return t&^7 + 1 }},
		{`r = __shfl_up_sync(~0u, t, 3)`, func(t, l uint64) uint64 { return choose(l < 3, t, t-3) }},
		{`r = __shfl_down_sync(~0u, -(int)t, 3, 16)`, func(t, l uint64) uint64 { return -choose(l%16 > 12, t, t+3) }},
		{`r = __double_as_longlong(__shfl_xor_sync(~0u, t + 0.5, 6))`,
			func(t, _ uint64) uint64 { return math.Float64bits(float64(t^6) + 0.5) }},
		{`if (lane < 4) r = __shfl_sync(15, (u64)t, 4)`, func(_, l uint64) uint64 { return choose[uint64](l < 4, poisonWord, 0) }},
		{`r = __match_any_sync(~0u, (u64)(t % 4) << 40)`, func(t, _ uint64) uint64 { return 0x11111111 << (t % 4) }},
		{`r = __reduce_add_sync(lane % 2 ? 0xaaaaaaaa : 0x55555555, lane)`, func(t, _ uint64) uint64 { return 240 + t%2*16 }},
		{`r = __reduce_min_sync(~0u, (int)lane - 7) + (i64)__reduce_max_sync(~0u, lane << 27)`,
			func(_, _ uint64) uint64 { return 31<<27 - 7 }},
		{`r = __reduce_or_sync(~0u, lane) * 1000 + __reduce_and_sync(~0u, t)`, func(t, _ uint64) uint64 { return 31000 + t&^31 }},
		// A lock holder that yielded would leave the others spinning for ever.
		{`__shared__ u32 lock; if (t == 0) lock = 0; __syncthreads(); while (atomicCAS(&lock, 0u, 1u)) {}
			r = __ballot_sync(__activemask(), 1); __threadfence(); atomicExch(&lock, 0u)`, func(_, l uint64) uint64 { return 1 << l }},
		{`__shared__ volatile u32 turn; if (t == 0) turn = 0; __syncthreads();
			while (turn != t * 37 % 96) __nanosleep(20); r = turn; turn = r + 1`, func(t, _ uint64) uint64 { return t * 37 % 96 }},
	}
	var bodies []string
	for _, c := range cases {
		bodies = append(bodies, "u64 r = 0; "+c.body+"; p.out[blockIdx.x * blockDim.x + t] = r;")
	}
	d := ForTest(t)
	for i, c := range cases {
		got, err := run(t, d, load(t, d, source(bodies...), i), blocks, threads, blocks*threads)
		check(t, err)
		for at, v := range got {
			if want := c.want(uint64(at%threads), uint64(at%32)); v != want {
				t.Errorf("%s: thread %d got %#x, want %#x", c.body, at, v, want)
				break
			}
		}
	}
	if d.Launches() != int64(len(cases)) || d.Allocated() != 0 {
		t.Errorf("%d launches and %d bytes left; want %d and 0", d.Launches(), d.Allocated(), len(cases))
	}
}

func TestIntrinsics(t *testing.T) {
	cases := map[string]uint64{ // z is a zero that the compiler cannot see
		"__popc(z + 0xf0f0) + __popcll(~z)":                                          72,
		"__clz(z) + __clzll(z) + __clz(z + 1) + __clzll(~z)":                         127,
		"__ffs(z) + __ffs(z + 8) + __ffsll((z + 1) << 40)":                           45,
		"__brev(z + 0x12345678)":                                                     0x1e6a2c48,
		"__brevll(z + 3)":                                                            3 << 62,
		"__byte_perm(z + 0x33221100, 0x77665544, 0x7250)":                            0x77225500,
		"__funnelshift_r(z + 0x11223344, 0x55667788, 40)":                            0x88112233,
		"__funnelshift_l(z + 0x11223344, 0x55667788, 8)":                             0x66778811,
		"__umul64hi(~z, 5) + __umulhi(~z, 9)":                                        12,
		"__mul64hi(~z, 5)":                                                           math.MaxUint64,
		"(((__int128)(z + 7) << 100) / 3) >> 64":                                     7 << 36 / 3,
		"min(-1, (int)z) == -1 && min(-1, (u32)z) == 0":                              1,
		"pow(z + 2.0, 10.0) + sqrt(z + 81.0) + rint(z + 2.5)":                        1035,
		"isnan(log(z - 1.0)) + isinf(1.0 / z) + signbit(-0.0)":                       3,
		"__float_as_uint(z + 1.0f)":                                                  0x3f800000,
		"alignof(uint4) + alignof(uint2) + sizeof(ulonglong2)":                       40,
		"__ldg(&p.out[p.n - 1]) + __ldcg(&p.out[p.n - 1]) + __ldcs(&p.out[p.n - 1])": 0,
	}
	body, want := "u64 z = p.out[p.n - 1];", []uint64{}
	var names []string
	for name := range cases {
		names = append(names, name)
	}
	slices.Sort(names)
	for i, name := range names {
		body += fmt.Sprintf("p.out[%d] = (u64)(%s);\n", i, name)
		want = append(want, cases[name])
	}
	d := ForTest(t)
	got, err := run(t, d, load(t, d, source(body), 0), 1, 1, len(want)+1)
	check(t, err)
	for i, name := range names {
		if got[i] != want[i] {
			t.Errorf("%s = %#x, want %#x", name, got[i], want[i])
		}
	}
}

func TestAtomics(t *testing.T) {
	d := ForTest(t)
	got, err := run(t, d, load(t, d, source(`
		atomicAdd(p.out, (u64)t << 32); atomicMin((i64*)p.out + 1, 5 - (i64)t); atomicMax(p.out + 2, (u64)(5 - (i64)t));
		atomicOr(p.out + 3, 1ull << t); atomicAdd((double*)p.out + 4, 0.5);
		if (atomicCAS(p.out + 5, 0ull, 9ull) == 0) atomicAdd((u32*)(p.out + 6), 1u);`), 0), 3, 40, 7)
	check(t, err)
	want := []uint64{3 * 780 << 32, 1<<64 - 34, math.MaxUint64, 1<<40 - 1, math.Float64bits(60), 9, 1}
	if !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}

func TestFaultsFailTheLaunchAndAllLaterWork(t *testing.T) {
	cases := [][2]string{
		{`if (lane < 7) __syncwarp(); else __syncthreads();`, "deadlock"},
		{`if (lane < 7) __syncwarp(); else __ballot_sync(~0u, 1);`, "deadlock"},
		{`__syncwarp(1);`, "leaves out the calling lane"},
		{`p.out[p.n + t] = 1;`, "illegal address"},
		{`dynamic_shared[256 + t] = 1;`, "illegal address"},
		{`*(u64*)p.out[0] = 1;`, "illegal address"},
		{`*(u32*)((char*)p.out + 2) = 1;`, "misaligned"},
		{`p.out[0] = 1u << p.n;`, "shift"},
		{`__trap();`, "__trap"},
	}
	var bodies []string
	for _, c := range cases {
		bodies = append(bodies, c[0])
	}
	ForTest(t)
	for i, c := range cases {
		d := must(Open(Options{}))
		_, err := run(t, d, load(t, d, source(bodies...), i), 2, 64, 32)
		wantError(t, err, fault.Internal, c[1])
		wantError(t, d.Synchronize(), fault.Internal, fmt.Sprint("kernel k", i))
		wantError(t, d.Close(), fault.Internal, c[1])
	}

	// The runtime's signal handler must still pass Go's own faults on to Go.
	defer func() {
		if recover() == nil {
			t.Error("a nil dereference did not panic")
		}
	}()
	var nothing *Driver
	t.Log(nothing.Launches())
}
