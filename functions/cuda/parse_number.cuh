// Booleans and exact numbers from text.
// Needs: scanner.cuh

namespace gqe {

// A number in decimal notation.
struct Numeral {
  bool ok, negative;
  Scanner mantissa;  // digits, perhaps with a point and underscores
  i64 whole;         // how many of the digits come before the point, once the exponent is applied
};

GQE_FN Numeral read_numeral(Scanner s) {
  Numeral n;
  n.negative = s.sign();
  n.mantissa.at = s.at;
  n.whole = s.digits();
  n.ok = n.whole + (s.take('.') ? s.digits() : 0) > 0;
  n.mantissa.end = s.at;
  if (s.take('e')) {
    const bool negative = s.sign();
    const i64 exponent = s.number(18);
    n.whole += negative ? -exponent : exponent;
    n.ok &= exponent >= 0;
  }
  n.ok &= s.done();
  return n;
}

GQE_COLD i128 parse_decimal(const Call& call, Str text, i64 scale) {
  Numeral n = read_numeral(scan(text));
  constexpr u128 SIGN = (u128)1 << 127, TENTH = SIGN / 10;
  u128 size = 0;
  i64 left = n.whole + scale;
  for (const u8* c = n.mantissa.at; c < n.mantissa.end && left >= 0 && n.ok; c++) {
    if (!is_digit(*c)) continue;
    if (left-- > 0) {
      n.ok = size <= TENTH, size = size * 10 + (*c - '0');
    } else {
      size += *c >= '5';
    }
  }
  for (; left > 0 && n.ok && size != 0; left--) n.ok = size <= TENTH, size *= 10;
  return checked(call, (i128)(n.negative ? -size : size), n.ok && size < SIGN + n.negative);
}

GQE_COLD i128 parse_integer(const Call& call, Str text) {
  Scanner s = scan(text);
  const u32 bits = s.peek() != '0' ? 0 : s.take("0x") ? 4 : s.take("0b") ? 1 : 0;
  if (!bits) return parse_decimal(call, text, 0);
  u64 v = 0;
  bool ok = !s.done();
  for (; ok && !s.done(); s.at++) {
    const u32 digit = is_digit(*s.at) ? *s.at - '0' : is_letter(*s.at) ? (*s.at | 0x20) - 'a' + 10 : 16;
    ok = digit >> bits == 0 && v >> (64 - bits) == 0;
    v = v << bits | digit;
  }
  return checked(call, (i128)v, ok);
}

GQE_COLD bool parse_bool(const Call& call, Str text) {
  const Scanner s{text.p, text.p + text.n};
  if (s.is("true") || s.is("t") || s.is("yes") || s.is("y") || s.is("1")) return true;
  return checked(call, false, s.is("false") || s.is("f") || s.is("no") || s.is("n") || s.is("0"));
}

}  // namespace gqe
