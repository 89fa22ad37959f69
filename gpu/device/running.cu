// Running reductions within segments. Each warp takes one span of the rows: first for its total, and once the totals have
// been carried from span to span, again for the result.

using namespace gqe;

// As pipeline.Reduce numbers them.
enum Reduce : u64 { SUM = 1, MIN, MAX, FIRST, BIT_AND, BIT_OR, BIT_XOR, PRODUCT, DECAYED };

// The reduction of some rows, from the last segment start among them. A value of any class is two words, as is a decayed sum
// with its factor.
struct Total {
  u64 low, high;
  u32 seen, starts;
};

struct RunningParams {
  AnyColumn values, segments, factors;
  u64* out;
  u8* valid;
  u64 storage, filler_low, filler_high, reduce, backward;
  i64 rows, span, spans;
  Total* totals;
};

GQE_FN double as_real(u64 word) { return __longlong_as_double((i64)word); }
GQE_FN u64 as_word(double real) { return (u64)__double_as_longlong(real); }

GQE_FN bool below(const RunningParams& p, const Total& a, const Total& b) {
  if (p.storage == F64) return less(as_real(a.low), as_real(b.low));
  if (p.storage == REFS) return less(Str{(const u8*)a.low, (i64)a.high}, Str{(const u8*)b.low, (i64)b.high});
  return make128(a.low, a.high) < make128(b.low, b.high);
}

// The total of a's rows and then b's.
GQE_FN Total then(const RunningParams& p, Total a, const Total& b) {
  if (b.starts) return b;
  if (!b.seen) return a;
  if (!a.seen) return Total{b.low, b.high, 1, a.starts};
  if (p.reduce == MIN || p.reduce == MAX) {
    if (below(p, p.reduce == MIN ? b : a, p.reduce == MIN ? a : b)) a.low = b.low, a.high = b.high;
  } else if (p.reduce == SUM && p.storage == F64) {
    a.low = as_word(as_real(a.low) + as_real(b.low));
  } else if (p.reduce == SUM) {
    a.low += b.low, a.high += b.high + (a.low < b.low);
  } else if (p.reduce == BIT_AND) {
    a.low &= b.low, a.high &= b.high;
  } else if (p.reduce == BIT_OR) {
    a.low |= b.low, a.high |= b.high;
  } else if (p.reduce == BIT_XOR) {
    a.low ^= b.low, a.high ^= b.high;
  } else if (p.reduce == PRODUCT) {
    a.low = p.storage == F64 ? as_word(as_real(a.low) * as_real(b.low)) : a.low * b.low;
  } else if (p.reduce == DECAYED) {  // as pipeline.Decay.Then
    double sum = as_real(a.low), factor = as_real(b.high);
    a.low = as_word((isfinite(sum) ? sum * factor : sum) + as_real(b.low)), a.high = as_word(as_real(a.high) * factor);
  }
  return a;
}

GQE_FN Total of_lane(const Total& t, u32 from) {
  u32 flags = __shfl_sync(ALL_LANES, t.seen | t.starts << 1, from);
  return Total{__shfl_sync(ALL_LANES, t.low, from), __shfl_sync(ALL_LANES, t.high, from), flags & 1, flags >> 1};
}

// The total of carried, the lanes below and this one. carried then takes in the whole warp.
GQE_FN Total across_lanes(const RunningParams& p, Total& carried, Total t) {
  for (u32 d = 1; d < 32; d *= 2) {
    Total earlier = of_lane(t, (lane() - d) & 31);
    if (lane() >= d) t = then(p, earlier, t);
  }
  t = then(p, carried, t);
  carried = of_lane(t, 31);
  return t;
}

GQE_FN i64 row_at(const RunningParams& p, i64 i) { return p.backward ? p.rows - 1 - i : i; }

GQE_FN Total single(const RunningParams& p, i64 i) {
  Total t{};
  if (i >= p.rows) return t;
  i64 row = row_at(p, i);
  t.seen = !p.values.is_null(row);
  t.starts = p.segments.data && i > 0 && p.segments.integer(row) != p.segments.integer(row_at(p, i - 1));
  if (p.storage == REFS) {
    Str s = p.values.string(row);
    t.low = (u64)s.p, t.high = (u64)s.n;
  } else if (p.storage == F64) {
    t.low = as_word(p.values.real(row));
    if (p.reduce == DECAYED) t.high = as_word(p.factors.real(row));
  } else {
    t.low = (u64)p.values.integer(row);
    t.high = p.values.storage == I128 ? fetch<u64>(p.values.data, 2 * row + 1) : (u64)((i64)t.low >> 63);
  }
  return t;
}

extern "C" __global__ void __launch_bounds__(256) span_totals(const RunningParams p) {
  i64 warp = thread_number() / 32, first = warp * p.span;
  if (warp >= p.spans) return;
  Total carried{};
  for (i64 at = first; at < first + p.span && at < p.rows; at += 32) across_lanes(p, carried, single(p, at + lane()));
  if (lane() == 0) p.totals[warp] = carried;
}

extern "C" __global__ void __launch_bounds__(256) carry_totals(const RunningParams p) {
  if (thread_number() >= 32) return;
  Total carried{};
  for (i64 i = lane(); i - lane() < p.spans; i += 32) {
    Total t = across_lanes(p, carried, i < p.spans ? p.totals[i] : Total{});
    if (i < p.spans) p.totals[i] = t;
  }
}

extern "C" __global__ void __launch_bounds__(256) running(const RunningParams p) {
  i64 warp = thread_number() / 32, first = warp * p.span;
  if (warp >= p.spans) return;
  Total carried = warp ? p.totals[warp - 1] : Total{};
  for (i64 at = first; at < first + p.span && at < p.rows; at += 32) {
    Total t = across_lanes(p, carried, single(p, at + lane()));
    if (at + lane() >= p.rows) continue;
    i64 row = row_at(p, at + lane());
    if (!t.seen) t.low = p.filler_low, t.high = p.filler_high;
    if (p.valid) p.valid[row] = (u8)t.seen;
    if (p.storage == I128 || p.storage == REFS) {
      p.out[2 * row] = t.low, p.out[2 * row + 1] = t.high;
    } else {
      p.out[row] = t.low;
    }
  }
}
