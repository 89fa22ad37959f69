// CUDA's built-ins for the host. Only one emulated thread runs at a time, so atomics are plain arithmetic. Overloads
// exist for the types that CUDA has and no others, so that a call which NVRTC would refuse is refused here too.

#define __device__
#define __host__
#define __global__
#define __constant__
#define __grid_constant__
#define __shared__ static
#define __forceinline__ inline
#define __noinline__
#define __launch_bounds__(...)
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_assume(condition) ((void)0)

typedef unsigned long size_t;
constexpr int warpSize = 32;

struct __align__(8) int2 { int x, y; };
struct __align__(8) uint2 { unsigned x, y; };
struct __align__(16) int4 { int x, y, z, w; };
struct __align__(16) uint4 { unsigned x, y, z, w; };
struct __align__(16) longlong2 { long long x, y; };
struct __align__(16) ulonglong2 { unsigned long long x, y; };
struct __align__(16) double2 { double x, y; };
inline uint2 make_uint2(unsigned x, unsigned y) { return {x, y}; }
inline uint4 make_uint4(unsigned x, unsigned y, unsigned z, unsigned w) { return {x, y, z, w}; }
inline ulonglong2 make_ulonglong2(unsigned long long x, unsigned long long y) { return {x, y}; }

extern "C" __attribute__((visibility("hidden"))) char __bss_start[], _end[];

namespace emu {

typedef unsigned U32;
typedef long long I64;
typedef unsigned long long U64;

template <class To, class From> inline To bits(From from) {
  union { U64 zero; From from; To to; } both = {0};
  both.from = from;
  return both.to;
}

template <class Params> Params params_of(void (*)(Params));
constexpr unsigned long first(unsigned long threads = 1024, unsigned long = 0) { return threads; }

}  // namespace emu

// Follows the source once for each kernel, with the arguments of its __launch_bounds__.
#define EMU_ENTRY(name, ...)                                                                      \
  extern "C" __attribute__((visibility("default"))) const emu::Entry emu_entry_##name = {         \
      [](const void* p) { name(*(const decltype(emu::params_of(name))*)p); },                     \
      sizeof(emu::params_of(name)), emu::first(__VA_ARGS__), __bss_start, _end};

// Barriers and warps.

inline void __syncthreads() { emu_barrier(0); }
inline int __syncthreads_count(int vote) { return emu_barrier(vote); }
inline int __syncthreads_or(int vote) { return emu_barrier(vote) != 0; }
inline int __syncthreads_and(int vote) { return emu_barrier(!vote) == 0; }
inline void __syncwarp(unsigned mask = ~0u) { emu_collective(emu::SYNC, mask, 0); }
inline void __threadfence() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_block() { __threadfence(); }
inline void __nanosleep(unsigned) { emu_sleep(); }
[[noreturn]] inline void __trap() { __builtin_trap(); }
// A card may run any lane alone, so this is always a legal answer.
inline unsigned __activemask() { return 1u << (threadIdx.x & 31); }
inline unsigned __ballot_sync(unsigned mask, int vote) { return emu_collective(emu::BALLOT, mask, vote != 0); }
inline int __any_sync(unsigned mask, int vote) { return __ballot_sync(mask, vote) != 0; }
inline int __all_sync(unsigned mask, int vote) { return emu_collective(emu::ALL, mask, vote != 0); }

#define EMU_SHUFFLE(T, name, op) \
  inline T name(unsigned mask, T v, int lane, int width = 32) { \
    return emu::bits<T>(emu_collective(emu::op, mask, emu::bits<emu::U64>(v), lane, width)); \
  }
#define EMU_WARP(T) \
  EMU_SHUFFLE(T, __shfl_sync, SHUFFLE) EMU_SHUFFLE(T, __shfl_up_sync, SHUFFLE_UP) \
  EMU_SHUFFLE(T, __shfl_down_sync, SHUFFLE_DOWN) EMU_SHUFFLE(T, __shfl_xor_sync, SHUFFLE_XOR) \
  inline unsigned __match_any_sync(unsigned mask, T v) { return emu_collective(emu::MATCH, mask, emu::bits<emu::U64>(v)); }
EMU_WARP(int) EMU_WARP(emu::U32) EMU_WARP(emu::I64) EMU_WARP(emu::U64) EMU_WARP(float) EMU_WARP(double)

#define EMU_REDUCE(T, name, op) inline T name(unsigned mask, T v) { return (T)emu_collective(emu::op, mask, (emu::I64)v); }
EMU_REDUCE(int, __reduce_add_sync, ADD) EMU_REDUCE(emu::U32, __reduce_add_sync, ADD)
EMU_REDUCE(int, __reduce_min_sync, MIN) EMU_REDUCE(emu::U32, __reduce_min_sync, MIN)
EMU_REDUCE(int, __reduce_max_sync, MAX) EMU_REDUCE(emu::U32, __reduce_max_sync, MAX)
EMU_REDUCE(emu::U32, __reduce_and_sync, AND) EMU_REDUCE(emu::U32, __reduce_or_sync, OR)

// Atomics and loads.

#define EMU_ATOMIC(T, name, next) inline T name(T* p, T v) { T old = *p; *p = next; return old; }
#define EMU_ATOMIC_ORDER(T) EMU_ATOMIC(T, atomicMin, v < old ? v : old) EMU_ATOMIC(T, atomicMax, v > old ? v : old) \
  EMU_ATOMIC(T, atomicAnd, old & v) EMU_ATOMIC(T, atomicOr, old | v) EMU_ATOMIC(T, atomicXor, old ^ v)
#define EMU_ATOMIC_CAS(T) inline T atomicCAS(T* p, T expected, T v) { T old = *p; if (old == expected) *p = v; return old; }
#define EMU_ATOMIC_WORD(T) EMU_ATOMIC_ORDER(T) EMU_ATOMIC_CAS(T) EMU_ATOMIC(T, atomicAdd, old + v) EMU_ATOMIC(T, atomicExch, v)
EMU_ATOMIC_WORD(int) EMU_ATOMIC_WORD(emu::U32) EMU_ATOMIC_WORD(emu::U64)
EMU_ATOMIC_ORDER(emu::I64) EMU_ATOMIC_CAS(unsigned short)
EMU_ATOMIC(int, atomicSub, old - v) EMU_ATOMIC(emu::U32, atomicSub, old - v)
EMU_ATOMIC(float, atomicAdd, old + v) EMU_ATOMIC(double, atomicAdd, old + v) EMU_ATOMIC(float, atomicExch, v)

template <class T> inline T __ldg(const T* p) { return *p; }
template <class T> inline T __ldcg(const T* p) { return *p; }
template <class T> inline T __ldcs(const T* p) { return *p; }

// Bits and integers.

inline int __popc(unsigned v) { return __builtin_popcount(v); }
inline int __popcll(emu::U64 v) { return __builtin_popcountll(v); }
inline int __clz(int v) { return v ? __builtin_clz(v) : 32; }
inline int __clzll(emu::I64 v) { return v ? __builtin_clzll(v) : 64; }
inline int __ffs(int v) { return __builtin_ffs(v); }
inline int __ffsll(emu::I64 v) { return __builtin_ffsll(v); }
inline unsigned __brev(unsigned v) {
  v = (v >> 1 & 0x55555555) | (v & 0x55555555) << 1;
  v = (v >> 2 & 0x33333333) | (v & 0x33333333) << 2;
  return __builtin_bswap32((v >> 4 & 0x0f0f0f0f) | (v & 0x0f0f0f0f) << 4);
}
inline emu::U64 __brevll(emu::U64 v) { return (emu::U64)__brev((unsigned)v) << 32 | __brev((unsigned)(v >> 32)); }
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
  unsigned out = 0;
  for (int i = 0; i < 4; i++) out |= (unsigned)(((emu::U64)y << 32 | x) >> (selectors >> 4 * i & 7) * 8 & 255) << 8 * i;
  return out;
}
inline unsigned __funnelshift_r(unsigned lo, unsigned hi, unsigned by) { return ((emu::U64)hi << 32 | lo) >> (by & 31); }
inline unsigned __funnelshift_l(unsigned lo, unsigned hi, unsigned by) { return ((emu::U64)hi << 32 | lo) << (by & 31) >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (emu::U64)a * b >> 32; }
inline int __mulhi(int a, int b) { return (emu::I64)a * b >> 32; }
inline emu::U64 __umul64hi(emu::U64 a, emu::U64 b) { return (unsigned __int128)a * b >> 64; }
inline emu::I64 __mul64hi(emu::I64 a, emu::I64 b) { return (__int128)a * b >> 64; }

#define EMU_ORDER(R, A, B) \
  inline R min(A a, B b) { return (R)a < (R)b ? a : b; } inline R max(A a, B b) { return (R)a > (R)b ? a : b; }
#define EMU_ORDERS(S, U) EMU_ORDER(S, S, S) EMU_ORDER(U, U, U) EMU_ORDER(U, S, U) EMU_ORDER(U, U, S)
EMU_ORDERS(int, emu::U32) EMU_ORDERS(emu::I64, emu::U64) EMU_ORDERS(long, unsigned long)
inline int abs(int v) { return v < 0 ? -v : v; }
inline emu::I64 abs(emu::I64 v) { return v < 0 ? -v : v; }
inline emu::I64 llabs(emu::I64 v) { return abs(v); }

// Floating point, and the little of the C library that device code has.

#define EMU_MATH1(name) double name(double); float name##f(float);
#define EMU_MATH2(name) double name(double, double); float name##f(float, float);
#pragma GCC visibility push(default)
extern "C" {
EMU_MATH1(fabs) EMU_MATH1(floor) EMU_MATH1(ceil) EMU_MATH1(trunc) EMU_MATH1(round) EMU_MATH1(rint) EMU_MATH1(nearbyint)
EMU_MATH1(sqrt) EMU_MATH1(cbrt) EMU_MATH1(exp) EMU_MATH1(exp2) EMU_MATH1(exp10) EMU_MATH1(expm1)
EMU_MATH1(log) EMU_MATH1(log2) EMU_MATH1(log10) EMU_MATH1(log1p) EMU_MATH1(tgamma) EMU_MATH1(lgamma) EMU_MATH1(erf) EMU_MATH1(erfc)
EMU_MATH1(sin) EMU_MATH1(cos) EMU_MATH1(tan) EMU_MATH1(asin) EMU_MATH1(acos) EMU_MATH1(atan)
EMU_MATH1(sinh) EMU_MATH1(cosh) EMU_MATH1(tanh) EMU_MATH1(asinh) EMU_MATH1(acosh) EMU_MATH1(atanh)
EMU_MATH2(pow) EMU_MATH2(fmod) EMU_MATH2(atan2) EMU_MATH2(hypot) EMU_MATH2(fmin) EMU_MATH2(fmax) EMU_MATH2(copysign)
EMU_MATH2(nextafter) EMU_MATH2(remainder)
double fma(double, double, double), ldexp(double, int), scalbn(double, int), frexp(double, int*), modf(double, double*);
long long llrint(double), llround(double);
void *memcpy(void*, const void*, size_t), *memset(void*, int, size_t);
int printf(const char*, ...);
}
#pragma GCC visibility pop

#define EMU_FLOAT(T) \
  inline bool isnan(T v) { return v != v; } inline bool isinf(T v) { return __builtin_isinf(v); } \
  inline bool isfinite(T v) { return __builtin_isfinite(v); } inline bool signbit(T v) { return __builtin_signbit(v); } \
  inline T min(T a, T b) { return fmin(a, b); } inline T max(T a, T b) { return fmax(a, b); } inline T abs(T v) { return fabs(v); }
EMU_FLOAT(float) EMU_FLOAT(double)

inline emu::I64 __double_as_longlong(double v) { return emu::bits<emu::I64>(v); }
inline double __longlong_as_double(emu::I64 v) { return emu::bits<double>(v); }
inline int __float_as_int(float v) { return emu::bits<int>(v); }
inline unsigned __float_as_uint(float v) { return emu::bits<unsigned>(v); }
inline float __int_as_float(int v) { return emu::bits<float>(v); }
inline float __uint_as_float(unsigned v) { return emu::bits<float>(v); }
inline int __double2hiint(double v) { return __double_as_longlong(v) >> 32; }
inline int __double2loint(double v) { return (int)__double_as_longlong(v); }
inline double __hiloint2double(int hi, int lo) { return __longlong_as_double((emu::U64)hi << 32 | (unsigned)lo); }
