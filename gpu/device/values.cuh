// Reading, comparing and hashing values, and arithmetic that notices overflow.

namespace gqe {

// As memory.Storage numbers them.
enum Storage : u32 { U8, I8, U16, I16, U32, I32, I64, I128, F32, F64, TEXT32, TEXT64, REFS };

GQE_FN i128 make128(u64 lo, u64 hi) { return (i128)((u128)hi << 64 | lo); }

// Columns do not change while a kernel reads them, so they go through the read-only cache.
template <class T>
GQE_FN T fetch(u64 column, i64 row) {
  return __ldg((const T*)column + row);
}

GQE_FN i128 fetch_wide(u64 column, i64 row) { return make128(fetch<u64>(column, 2 * row), fetch<u64>(column, 2 * row + 1)); }

GQE_FN Str fetch_ref(u64 column, i64 row) { return Str{(const u8*)fetch<u64>(column, 2 * row), fetch<i64>(column, 2 * row + 1)}; }

template <class Offset>
GQE_FN Str fetch_text(u64 offsets, u64 text, i64 row) {
  Offset start = fetch<Offset>(offsets, row);
  return Str{(const u8*)text + start, (i64)(fetch<Offset>(offsets, row + 1) - start)};
}

// A column whose storage the kernel learns only when it runs.
struct AnyColumn {
  u64 data, text, valid, storage;

  __device__ bool is_null(i64 row) const { return valid && !fetch<u8>(valid, row); }

  // The low 64 bits of an integer.
  __device__ i64 integer(i64 row) const {
    switch (storage) {
      case U8: return fetch<u8>(data, row);
      case I8: return fetch<i8>(data, row);
      case U16: return fetch<u16>(data, row);
      case I16: return fetch<i16>(data, row);
      case U32: return fetch<u32>(data, row);
      case I32: return fetch<i32>(data, row);
      case I64: return fetch<i64>(data, row);
      default: return fetch<i64>(data, 2 * row);
    }
  }

  __device__ double real(i64 row) const { return storage == F32 ? (double)fetch<float>(data, row) : fetch<double>(data, row); }

  __device__ Str string(i64 row) const {
    if (storage == REFS) return fetch_ref(data, row);
    return storage == TEXT32 ? fetch_text<u32>(data, text, row) : fetch_text<i64>(data, text, row);
  }
};

// SQL's order of floats: NaN equals itself and is above everything else.
GQE_FN bool equal(double a, double b) { return a == b || (a != a && b != b); }
GQE_FN bool less(double a, double b) { return a < b || (a == a && b != b); }
GQE_FN bool less(Str a, Str b) { return compare(a, b) < 0; }
GQE_FN bool equal(i64 a, i64 b) { return a == b; }
GQE_FN bool equal(i128 a, i128 b) { return a == b; }
GQE_FN bool less(i128 a, i128 b) { return a < b; }

// The bits of v, with one pattern for all NaNs and one for both zeros.
GQE_FN i64 canonical_bits(double v) { return v == 0 ? 0 : v != v ? 0x7ff8000000000000ll : __double_as_longlong(v); }

// The twin of pipeline/hash.go.
GQE_FN u64 hash(u64 h, i64 v) {
  u64 x = (h ^ (u64)v) * 0x9e3779b97f4a7c15ull;
  x = (x ^ x >> 32) * 0xd6e8feb86659fd93ull;
  return x ^ x >> 32;
}

GQE_FN u64 hash(u64 h, i128 v) { return hash(v == (i128)(i64)v ? h : hash(h, (i64)(v >> 64)), (i64)v); }

GQE_FN u64 hash(u64 h, double v) { return hash(h, canonical_bits(v)); }

GQE_FN u64 hash(u64 h, Str s) {
  h = hash(h, s.n);
  for (i64 i = 0; i < s.n; i += 8) h = hash(h, (i64)load_upto8(s.p + i, s.n - i));
  return h;
}

// Each of these is given the wrapped result r.
GQE_FN bool add_overflows(i128 a, i128 b, i128 r) { return ((a ^ r) & (b ^ r)) < 0; }
GQE_FN bool sub_overflows(i128 a, i128 b, i128 r) { return ((a ^ b) & (a ^ r)) < 0; }

GQE_FN bool mul_overflows(i128 a, i128 b, i128 r) {
  u128 x = a < 0 ? -(u128)a : (u128)a, y = b < 0 ? -(u128)b : (u128)b;
  u128 large = y >> 64 ? y : x, small = y >> 64 ? x : y;
  u128 upper = (u128)(u64)(large >> 64) * (u64)small + __umul64hi((u64)large, (u64)small);
  if (small >> 64 || upper >> 64) return true;
  return (a ^ b) < 0 ? r > 0 : r < 0;
}

GQE_FN i128 checked_add(const Call& call, i128 a, i128 b) {
  const i128 r = (u128)a + (u128)b;
  if (add_overflows(a, b, r)) call.fail();
  return r;
}

GQE_FN i128 checked_sub(const Call& call, i128 a, i128 b) {
  const i128 r = (u128)a - (u128)b;
  if (sub_overflows(a, b, r)) call.fail();
  return r;
}

GQE_FN i128 checked_mul(const Call& call, i128 a, i128 b) {
  const i128 r = (u128)a * (u128)b;
  if (mul_overflows(a, b, r)) call.fail();
  return r;
}

GQE_FN u32 lane() { return threadIdx.x & 31; }
GQE_FN u32 lanes_below() { return (1u << lane()) - 1; }
constexpr u32 ALL_LANES = 0xffffffffu;
constexpr u32 BLOCK = 256;

GQE_FN i64 thread_number() { return (i64)blockIdx.x * BLOCK + threadIdx.x; }
GQE_FN i64 thread_count() { return (i64)gridDim.x * BLOCK; }

// The sum of v over this lane and those below it.
template <class T>
GQE_FN T running_sum(T v) {
#pragma unroll
  for (u32 d = 1; d < 32; d *= 2) {
    T below = __shfl_up_sync(ALL_LANES, v, d);
    if (lane() >= d) v += below;
  }
  return v;
}

}  // namespace gqe
