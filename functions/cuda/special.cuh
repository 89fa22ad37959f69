// The rarer functions of numbers, and error().

namespace gqe {

// Between equals, such as the two zeros, Go keeps the first and C the second.
GQE_FN double next_double(double x, double toward) { return x == toward ? x : nextafter(x, toward); }
GQE_FN double next_float(double x, double toward) { return (float)x == (float)toward ? (float)x : nextafterf((float)x, (float)toward); }

GQE_COLD i128 binomial(const Call& call, i64 n, i64 k) {
  bool ok = n >= 0 && k >= 0;
  i128 result = k <= n;
  for (i64 i = 0; ok && i < k && i < n - k; i++) {
    const i128 whole = result / (i + 1), extra = result % (i + 1) * (n - i) / (i + 1);
    ok = whole <= ((i128)(~(u128)0 >> 1) - extra) / (n - i);
    if (ok) result = whole * (n - i) + extra;
  }
  if (!ok) call.fail();
  return result;
}

GQE_FN bool raise(const Call& call, Str, bool fails) {
  if (fails) call.fail();
  return false;
}

}  // namespace gqe
