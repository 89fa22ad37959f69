// The reductions. Each keeps its state in 64-bit words, which it can set to the identity or from one value, combine with
// another state, and combine into memory that other threads update too.

namespace gqe {

struct Sum64 {
  GQE_FN void set(u64* s, bool counts, i64 v) { s[0] = counts ? v : 0; }
  GQE_FN void combine(u64* s, const u64* t) { s[0] += t[0]; }
  GQE_FN void atomic(u64* s, const u64* t) {
    if (t[0]) atomicAdd(s, t[0]);
  }
};

struct Sum128 {
  GQE_FN void set(u64* s, bool counts, i128 v) {
    s[0] = counts ? (u64)v : 0;
    s[1] = counts ? (u64)(v >> 64) : 0;
  }
  GQE_FN void combine(u64* s, const u64* t) {
    s[0] += t[0];
    s[1] += t[1] + (s[0] < t[0]);
  }
  // A small value's sign and carry usually cancel, which leaves one atomic.
  GQE_FN void atomic(u64* s, const u64* t) {
    u64 high = t[1] + (t[0] && atomicAdd(s, t[0]) + t[0] < t[0]);
    if (high) atomicAdd(s + 1, high);
  }
};

// A sum that may pass 128 bits on the way, so that only a total which does is an error.
struct Sum192 {
  GQE_FN void set(u64* s, bool counts, i128 v) {
    Sum128::set(s, counts, v);
    s[2] = (u64)((i64)s[1] >> 63);
  }
  GQE_FN void combine(u64* s, const u64* t) {
    s[0] += t[0];
    u64 carry = s[0] < t[0], middle = t[1] + carry;
    s[1] += middle;
    s[2] += t[2] + (middle < carry) + (s[1] < middle);
  }
  GQE_FN void atomic(u64* s, const u64* t) {
    u64 carry = t[0] && atomicAdd(s, t[0]) + t[0] < t[0], middle = t[1] + carry;
    u64 top = t[2] + (middle < carry) + (middle && atomicAdd(s + 1, middle) + middle < middle);
    if (top) atomicAdd(s + 2, top);
  }
};

GQE_FN double as_real(u64 bits) { return __longlong_as_double((i64)bits); }

struct SumReal {
  GQE_FN void set(u64* s, bool counts, double v) { s[0] = counts ? __double_as_longlong(v) : 0; }
  GQE_FN void combine(u64* s, const u64* t) { s[0] = __double_as_longlong(as_real(s[0]) + as_real(t[0])); }
  GQE_FN void atomic(u64* s, const u64* t) {
    if (t[0]) atomicAdd((double*)s, as_real(t[0]));
  }
};

template <bool MAX>
struct Extreme64 {
  GQE_FN void set(u64* s, bool counts, i64 v) { s[0] = counts ? (u64)v : (1ull << 63) - !MAX; }
  GQE_FN void combine(u64* s, const u64* t) { s[0] = ((i64)s[0] < (i64)t[0]) == MAX ? t[0] : s[0]; }
  GQE_FN void atomic(u64* s, const u64* t) { MAX ? atomicMax((i64*)s, (i64)t[0]) : atomicMin((i64*)s, (i64)t[0]); }
};

template <bool MAX>
struct ExtremeReal {
  static constexpr u64 IDENTITY = MAX ? 0xfff0000000000000ull : 0x7ff8000000000000ull;  // -infinity, or NaN

  GQE_FN bool beats(u64 a, u64 b) { return MAX ? less(as_real(b), as_real(a)) : less(as_real(a), as_real(b)); }
  GQE_FN void set(u64* s, bool counts, double v) { s[0] = counts ? (u64)__double_as_longlong(v) : IDENTITY; }
  GQE_FN void combine(u64* s, const u64* t) { s[0] = beats(t[0], s[0]) ? t[0] : s[0]; }
  GQE_FN void atomic(u64* s, const u64* t) {
    for (u64 expected = IDENTITY; beats(t[0], expected);) {
      u64 seen = atomicCAS(s, expected, t[0]);
      if (seen == expected) break;
      expected = seen;
    }
  }
};

// Values that other blocks write while this one runs are read and written past the L1 cache, as words.
GQE_FN u64 peek(u64 column, u64 word) { return ((volatile u64*)column)[word]; }
GQE_FN void poke(u64 column, u64 word, u64 v) { ((volatile u64*)column)[word] = v; }

GQE_FN void get(u64 column, u64 slot, i64& v) { v = (i64)peek(column, slot); }
GQE_FN void get(u64 column, u64 slot, double& v) { v = as_real(peek(column, slot)); }
GQE_FN void get(u64 column, u64 slot, i128& v) { v = make128(peek(column, 2 * slot), peek(column, 2 * slot + 1)); }
GQE_FN void get(u64 column, u64 slot, Str& v) { v = Str{(const u8*)peek(column, 2 * slot), (i64)peek(column, 2 * slot + 1)}; }

GQE_FN void put(u64 column, u64 slot, i64 v) { poke(column, slot, (u64)v); }
GQE_FN void put(u64 column, u64 slot, double v) { poke(column, slot, (u64)__double_as_longlong(v)); }
GQE_FN void put(u64 column, u64 slot, i128 v) { poke(column, 2 * slot, (u64)v), poke(column, 2 * slot + 1, (u64)(v >> 64)); }
GQE_FN void put(u64 column, u64 slot, Str v) { poke(column, 2 * slot, (u64)v.p), poke(column, 2 * slot + 1, (u64)v.n); }

// The least or greatest of values too wide for an atomic. Each slot has a version, odd while it is being written and zero
// while it is empty, so the many values that do not win need no lock.
template <bool MAX, class T>
GQE_FN void keep_extreme(u64 versions, u64 values, u64 slot, T v) {
  for (;;) {
    u64 version = peek(versions, slot);
    if (version & 1) continue;
    __threadfence();
    T held;
    get(values, slot, held);
    __threadfence();
    if (peek(versions, slot) != version) continue;
    if (version && !(MAX ? less(held, v) : less(v, held))) return;
    if (atomicCAS((u64*)versions + slot, version, version + 1) != version) continue;
    __threadfence();
    put(values, slot, v);
    __threadfence();
    poke(versions, slot, version + 2);
    return;
  }
}

}  // namespace gqe
