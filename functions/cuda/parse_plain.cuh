// Numbers from text, as most programming languages read them.
// Needs: parse_number.cuh

namespace gqe {

GQE_COLD i128 parse_radix(const Call& call, Str text, i64 radix, bool is_signed) {
  constexpr u128 SIGN = (u128)1 << 127;
  Scanner s{text.p, text.p + text.n};
  const bool negative = s.sign();
  bool ok = !s.done() && (is_signed || !negative) && radix >= 2 && radix <= 36;
  u128 size = 0;
  for (; ok && !s.done(); s.at++) {
    const i64 digit = is_digit(*s.at) ? *s.at - '0' : is_letter(*s.at) ? (*s.at | 0x20) - 'a' + 10 : radix;
    ok = digit < radix && (size >> 120 == 0 || size <= SIGN / radix);
    size = size * radix + digit;
  }
  return checked(call, (i128)(negative ? -size : size), ok && size < SIGN + negative);
}

GQE_FN bool is_bare(Str text) {
  for (i64 i = 0; i < text.n; i++) {
    if (text.p[i] == '_') return false;
  }
  return text.n == 0 || !(is_space(text.p[0]) || is_space(text.p[text.n - 1]));
}

GQE_COLD bool is_half_way(Str text, i64 scale) {
  Numeral n = read_numeral(scan(text));
  i64 left = n.whole + scale;
  n.ok &= left >= 0;
  for (const u8* c = n.mantissa.at; n.ok && c < n.mantissa.end; c++) {
    if (is_digit(*c)) n.ok = left > 0 || *c == (left == 0 ? '5' : '0'), left--;
  }
  return n.ok && left < 0;
}

}  // namespace gqe
