// Rounding at a number of decimal places.

namespace gqe {

GQE_FN double round_places(double x, i64 places, i64 way) {
  if (!isfinite(x)) return x;
  double unit = 1;
  for (i64 i = 0; i < 309 && i < (places < 0 ? -places : places); i++) unit *= 10;
  double scaled = places < 0 ? x / unit : x * unit;
  double whole = way == 1 ? round(scaled) : way == 2 ? rint(scaled) : trunc(scaled);
  double result = places < 0 ? whole * unit : whole / unit;
  if (isfinite(result)) return result;
  return places < 0 ? 0 : x;
}

GQE_FN i128 place_value(i64 places) {
  i128 unit = 1;
  for (i64 i = 0; i < 38 && i < -places; i++) unit *= 10;
  return unit;
}

}  // namespace gqe
