// Arithmetic that keeps the low bits of a result.

namespace gqe {

template <class Signed, class Unsigned> GQE_FN Signed wrapping_add(Signed a, Signed b) { return (Signed)((Unsigned)a + (Unsigned)b); }
template <class Signed, class Unsigned> GQE_FN Signed wrapping_subtract(Signed a, Signed b) { return (Signed)((Unsigned)a - (Unsigned)b); }
template <class Signed, class Unsigned> GQE_FN Signed wrapping_multiply(Signed a, Signed b) { return (Signed)((Unsigned)a * (Unsigned)b); }

GQE_FN i64 low_bits(i128 v) { return (i64)v; }
GQE_FN i128 unsigned_bits(i64 v) { return (i128)(u64)v; }
GQE_FN i64 wrap_into(i64 v, i64 least, i64 most) { return (i64)((((u64)v - least) & ((u64)most - least)) + least); }

GQE_FN i64 wrapping_power(i64 base, i64 exponent) {
  u64 result = 1;
  for (u64 left = exponent, square = base; left; left >>= 1, square *= square) {
    if (left & 1) result *= square;
  }
  return (i64)result;
}

}  // namespace gqe
