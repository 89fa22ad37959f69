// Casts between exact numbers and floats.

namespace gqe {

GQE_FN double int_to_double(i64 v) { return (double)v; }
GQE_FN double int_to_float(i64 v) { return (double)(float)v; }
GQE_FN double wide_to_double(i128 v) {
  return v == (i64)v ? (double)(i64)v : (double)(i64)(v >> 64) * 18446744073709551616.0 + (double)(u64)v;
}

// v / unit, where divisor is unit as a double.
GQE_FN double int_over_unit(i64 v, i64 unit, double divisor) {
  if (v >= -(1ll << 53) && v <= 1ll << 53) return (double)v / divisor;
  return (double)(v / unit) + (double)(v % unit) / divisor;
}

GQE_COLD double wide_over_unit(i128 v, i128 unit, double divisor) {
  if (v >= -(1ll << 53) && v <= 1ll << 53) return (double)(i64)v / divisor;
  i128 whole = v / unit;
  return wide_to_double(whole) + wide_to_double(v - whole * unit) / divisor;
}

// x is a whole number, or not finite.
GQE_FN i64 double_to_int(const Call& call, double x) {
  if (x >= -9223372036854775808.0 && x < 9223372036854775808.0) return (i64)x;
  call.fail();
  return 0;
}

GQE_FN i128 double_to_wide(const Call& call, double x) {
  const double two64 = 18446744073709551616.0;
  double high = floor(fabs(x) / two64);
  if (!(high < 9223372036854775808.0)) {
    call.fail();
    return 0;
  }
  i128 v = (i128)((u128)(u64)high << 64 | (u64)(fabs(x) - high * two64));
  return x < 0 ? -v : v;
}

}  // namespace gqe
