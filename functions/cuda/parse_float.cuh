// Floats from text, rounded correctly.
// Needs: parse_number.cuh natural.cuh

namespace gqe {

GQE_FN double infinity() { return __longlong_as_double(0x7ff0000000000000ll); }

// The float nearest to a numeral whose first digit is not zero, by long division.
GQE_COLD double divide_out(Numeral n, i64 bits) {
  if (n.whole > 310) return infinity();
  if (n.whole < -330) return 0;
  // No half-way point between doubles has more digits than this. Later ones matter only for not being zero.
  constexpr i32 MOST_DIGITS = 780;
  Natural<120> top(0), bottom(1);
  i32 count = 0;
  for (const u8* c = n.mantissa.at; c < n.mantissa.end && count <= MOST_DIGITS; c++) {
    if (is_digit(*c) && (count < MOST_DIGITS || *c != '0')) top.multiply_add(10, *c - '0'), count++;
  }
  top.times_ten_to((i32)n.whole - count), bottom.times_ten_to(count - (i32)n.whole);

  i32 exponent = top.bits() - bottom.bits();
  top.times_two_to(-exponent), bottom.times_two_to(exponent);
  if (top.compare_sum(bottom, nullptr) < 0) top.times_two_to(1), exponent--;
  const i32 width = bits == 32 ? min(24, exponent + 150) : min(53, exponent + 1075);
  if (width < 0) return 0;
  u64 quotient = 0;
  for (i32 i = 0; i < width; i++) quotient = 2 * quotient + top.take(bottom), top.times_two_to(1);
  quotient += top.compare_sum(bottom, nullptr) + (i32)(quotient & 1) > 0;
  return ldexp((double)quotient, exponent - width + 1);
}

GQE_FN double nearest_float(Numeral n, i64 bits) {
  for (; !n.mantissa.done() && (*n.mantissa.at == '0' || !is_digit(*n.mantissa.at)); n.mantissa.at++) n.whole -= *n.mantissa.at == '0';
  if (n.mantissa.done()) return 0;
  u64 digits = 0;
  i64 count = 0;
  for (const u8* c = n.mantissa.at; c < n.mantissa.end; c++) {
    if (is_digit(*c)) digits = digits * 10 + (*c - '0'), count++;
  }
  // If the float holds both the digits and the power of ten, one operation rounds correctly.
  const i64 power = n.whole - count, size = power < 0 ? -power : power;
  if (count > (bits == 32 ? 7 : 15) || size > (bits == 32 ? 10 : 22)) return divide_out(n, bits);
  double unit = 1;
  for (i64 i = 0; i < size; i++) unit *= 10;
  return power < 0 ? (double)digits / unit : (double)digits * unit;
}

GQE_COLD double parse_float(const Call& call, Str text, i64 bits) {
  Scanner s = scan(text);
  const Numeral n = read_numeral(s);
  s.sign();
  if (!n.ok && s.is("nan")) return __longlong_as_double(0x7ff8000000000000ll);
  double size = n.ok ? nearest_float(n, bits) : checked(call, infinity(), s.is("inf") || s.is("infinity"));
  if (bits == 32) size = (float)size;
  return n.negative ? -size : size;
}

}  // namespace gqe
