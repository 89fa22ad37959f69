// Cutting a string into a list.
// Needs: draft.cuh find.cuh packed.cuh

namespace gqe {

GQE_COLD void put_piece(Writer& w, Str s) { w.size = w.room ? packed::append_text(w.room + w.size, s) - w.room : w.size + packed::text_size(s); }
GQE_FN void put_null_piece(Writer& w) { w.byte(packed::NIL); }

GQE_COLD Str string_split(const Call& call, Str s, Str separator) {
  return drafted(call, [&](Writer& w) {
    i64 at = 0;
    for (i64 end; separator.n ? (end = find_end(s, separator, at)) >= 0 : (end = next_char(s, at)) < s.n; at = end) {
      put_piece(w, part(s, at, end - separator.n));
    }
    return put_piece(w, rest(s, at)), true;
  });
}

}  // namespace gqe
