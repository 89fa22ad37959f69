// A part of a string, by byte offsets.

namespace gqe {

GQE_FN Str bytes_between(Str s, i64 from, i64 to) {
  to = min(max(to, 0ll), s.n);
  from = min(max(from, 0ll), to);
  return Str{s.p + from, to - from};
}

}  // namespace gqe
