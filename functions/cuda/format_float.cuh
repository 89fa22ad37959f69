// Floats as text.
// Needs: format.cuh natural.cuh

namespace gqe {

// The number 0.digits times 10 to the power `point`.
struct Shortest {
  u64 digits;
  i32 count, point;
};

// The fewest digits that read back as v, which is finite and positive, by Steele and White's method: v is left/unit, and
// digits are written until they come within `below` or `above` of it, which is half way to the neighbouring floats.
GQE_FN Shortest shortest(double v, i64 bits) {
  const i32 width = bits == 32 ? 23 : 52, least = bits == 32 ? -149 : -1074;
  const u64 pattern = bits == 32 ? __float_as_uint((float)v) : (u64)__double_as_longlong(v);
  const u64 fraction = pattern & ((1ull << width) - 1), field = pattern >> width;
  const i32 exponent = least + max((i32)field - 1, 0);
  const i32 even = !(fraction & 1);  // then the half-way points read back as v too

  typedef Natural<40> N;
  N left(4 * (field ? fraction | 1ull << width : fraction)), unit(4), above(2), below(fraction == 0 && field > 1 ? 1 : 2);
  Shortest out{0, 0, (i32)ceil(log10(v) - 1e-9)};
  N* const numerators[] = {&left, &above, &below};
  for (N* n : numerators) n->times_two_to(exponent), n->times_ten_to(-out.point);
  unit.times_two_to(-exponent), unit.times_ten_to(out.point);
  for (; left.compare_sum(unit, &above) + even > 0; out.point++) unit.times_ten_to(1);

  for (;;) {
    for (N* n : numerators) n->times_ten_to(1);
    out.digits *= 10, out.count++;
    while (left.take(unit)) out.digits++;
    const bool down = left.compare_sum(below, nullptr) - even < 0, up = left.compare_sum(unit, &above) + even > 0;
    if (!down && !up) continue;
    out.digits += down && up ? left.compare_sum(unit, &left) + (i32)(out.digits & 1) > 0 : up;
    return out;
  }
}

// How floats are spelled: the least and most places of the point with no exponent, and the least digits of one.
struct FloatStyle {
  i32 least, most, exponent_digits;
  const char* nan;
};

GQE_FN void put_positive(Spelling& text, double v, i64 bits, FloatStyle style) {
  const Shortest s = shortest(v, bits);
  if (s.point < style.least || s.point > style.most) {
    text.digits(s.digits, 1);
    if (s.count > 1) text.point(s.count - 1);
    text.put(s.point > 0 ? "e+" : "e-");
    text.digits(abs(s.point - 1), style.exponent_digits);
    return;
  }
  const i32 places = s.count - s.point;
  text.digits(s.digits, places + 1);
  for (i32 i = places; i < 1; i++) text.put('0');
  text.point(max(places, 1));
}

GQE_COLD Str styled_float(const Call& call, double v, i64 bits, FloatStyle style) {
  Spelling text;
  if (v == v && __double_as_longlong(v) < 0) text.put('-');
  if (v != 0 && isfinite(v)) {
    put_positive(text, fabs(v), bits, style);
  } else {
    text.put(v == 0 ? "0.0" : v == v ? "inf" : style.nan);
  }
  return text.keep(call);
}

GQE_FN Str format_float(const Call& call, double v, i64 bits) { return styled_float(call, v, bits, {-3, 16, 2, "nan"}); }

GQE_FN Str brief_float(const Call& call, double v, i64 bits) {
  return styled_float(call, v, bits, {bits == 32 ? -5 : -4, bits == 32 ? 13 : 16, 1, "NaN"});
}

}  // namespace gqe
