// Rounding to a number of digits.

namespace gqe {

GQE_COLD double round_significant(double x, i64 digits) {
  if (x == 0 || !isfinite(x)) return x;
  const i32 places = (i32)min(max(digits, 1ll), 1000ll) - 1 - (i32)floor(log10(fabs(x)));
  double fives = 1, square = 5;
  for (i32 left = abs(places); left; left >>= 1, square *= square) {
    if (left & 1) fives *= square;
  }
  if (places < 0) fives = 1 / fives;
  const double result = ldexp(round(ldexp(x, places) * fives) / fives, -places);
  return isfinite(result) ? result : x;
}

}  // namespace gqe
