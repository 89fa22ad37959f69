// Quotients that are rounded once, with a half going to the even side.

namespace gqe {

GQE_FN i64 small_quotient(i64 v, i64 divisor) { return (i64)rint((double)v / (double)divisor); }

GQE_FN u128 size_of(i128 v) { return v < 0 ? -(u128)v : (u128)v; }

GQE_COLD i128 scaled_quotient(const Call& call, i128 a, i128 b, i128 c) {
  constexpr u128 BEYOND = (u128)10000000000000000000ull * 10000000000000000000ull;
  const u128 x = size_of(a), y = size_of(b), divisor = size_of(c);
  const u128 low = (u128)(u64)x * (u64)y, one = (x >> 64) * (u64)y, other = (y >> 64) * (u64)x;
  const u128 middle = (low >> 64) + (u64)one + (u64)other;
  // The product's upper half starts as the remainder, and its lower half is shifted out as the quotient is shifted in.
  u128 left = (x >> 64) * (y >> 64) + (one >> 64) + (other >> 64) + (middle >> 64), q = middle << 64 | (u64)low;
  if (left >= divisor) return call.fail(), 0;
  if (left == 0 && (q | divisor) >> 64 == 0) {
    left = (u64)q % (u64)divisor, q = (u64)q / (u64)divisor;
  } else {
#pragma unroll 1
    for (i32 i = 0; i < 128; i++) {
      left = left << 1 | q >> 127, q <<= 1;
      if (left >= divisor) left -= divisor, q |= 1;
    }
  }
  if (q >= BEYOND || (q += 2 * left + (q & 1) > divisor) == BEYOND) return call.fail(), 0;
  return ((a < 0) != (b < 0)) != (c < 0) ? -(i128)q : (i128)q;
}

GQE_COLD double nearest_ratio(i128 v, i128 unit, i64 bits) {
  u128 left = size_of(v), divisor = unit;
  if (left == 0) return 0;
  if (bits == 64 && (left | divisor) >> 53 == 0) return (double)(i64)v / (double)(i64)unit;
  i32 exponent = 0;
  for (; divisor <= left >> 1; exponent++) divisor <<= 1;
  u64 q = 0;
  for (; q >> 62 == 0; exponent--, left <<= 1) {
    q <<= 1;
    if (left >= divisor) left -= divisor, q |= 1;
  }
  q |= left != 0;  // far below the last bit kept, where it only tells a tie from what is above one
  return ldexp(bits == 32 ? (double)(float)q : (double)q, exponent + 1) * (v < 0 ? -1 : 1);
}

}  // namespace gqe
