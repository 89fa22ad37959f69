// Runs of zeros among so many low bits.

namespace gqe {

GQE_FN i64 leading_zeros(i128 v, i64 width) {
  if (width > 64 && (v >> 64) != 0) return __clzll((i64)(v >> 64));
  return width - 64 + __clzll((i64)(width < 64 ? (u64)v & ((1ull << width) - 1) : (u64)v));
}

GQE_FN i64 trailing_zeros(i128 v, i64 width) {
  if (v == 0) return width;
  return min((i64)((u64)v ? __ffsll((i64)v) - 1 : __ffsll((i64)(v >> 64)) + 63), width);
}

}  // namespace gqe
