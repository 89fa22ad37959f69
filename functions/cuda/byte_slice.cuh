// Part of a BLOB.
// Needs: text.cuh

namespace gqe {

GQE_FN Str byte_slice(Str s, i64 start, i64 count) {
  start = min(start < 0 ? max(start, -LONGEST_STRING) + s.n : start, s.n);
  const i64 end = min(max(start + min(max(count, 0ll), 2 * LONGEST_STRING), 0ll), s.n);
  return rest(Str{s.p, end}, max(start, 0ll));
}

}  // namespace gqe
