// An interval is months, days and microseconds in 32, 32 and 64 bits, from the low end.

namespace gqe {

GQE_FN i64 interval_months(i128 v) { return (i32)v; }
GQE_FN i64 interval_days(i128 v) { return (i64)v >> 32; }
GQE_FN i64 interval_micros(i128 v) { return (i64)(v >> 64); }
GQE_FN i128 make_interval(i64 months, i64 days, i64 micros) {
  return (i128)((u128)(u64)micros << 64 | (u64)days << 32 | (u32)months);
}

}  // namespace gqe
