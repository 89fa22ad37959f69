// Bitwise operators.

namespace gqe {

template <class T> GQE_FN T bit_and(T a, T b) { return a & b; }
template <class T> GQE_FN T bit_or(T a, T b) { return a | b; }
template <class T> GQE_FN T bit_xor(T a, T b) { return a ^ b; }

GQE_FN i64 low_product(i64 a, i64 b) { return (i64)((u64)a * (u64)b); }

GQE_FN i128 shift_left(const Call& call, i128 v, i128 by) {
  if (v == 0 && by >= 0) return 0;
  if (v > 0 && by >= 0 && by < 127 && v >> (127 - (int)by) == 0) return v << (int)by;
  call.fail();
  return 0;
}

GQE_FN i128 shift_right(i128 v, i128 by, i64 width) { return by >= 0 && by < width ? v >> (int)by : (i128)0; }

GQE_FN i64 bit_count(i128 v, i64 width) {
  return width > 64 ? __popcll((u64)v) + __popcll((u64)(v >> 64)) : __popcll((u64)v << (64 - width));
}

}  // namespace gqe
