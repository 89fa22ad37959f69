// Finding a list's elements.
// Needs: packed.cuh

namespace gqe {

// Element i from 1, or from the end if i is negative. It is empty if there is none.
GQE_FN Str list_nth(Str list, i64 i) {
  if (i < 0) i += packed::count(list) + 1;
  if (i <= 0) return Str{};
  list = packed::skip(list, i - 1);
  return packed::next(list);
}

GQE_FN Str present_element(const Call& call, Str element) {
  return element.n ? element : packed::write(call, [](packed::Writer& w) { w.byte(packed::NIL); });
}

GQE_COLD Str flatten_list(const Call& call, Str list) {
  return packed::rewrite(call, list, [](packed::Writer& w, Str element) { w.bytes(packed::inside(element)); });
}

// The value, as an element, of the first of a map's entries with a key. It is empty if there is none.
GQE_FN Str find_value(Str entries, Str wanted) {
  while (entries.n) {
    Str entry = packed::inside(packed::next(entries));
    if (equal(packed::next(entry), wanted)) return entry;
  }
  return Str{};
}

constexpr i64 OFFSET_SIZE = 5;

GQE_FN Str list_offsets(const Call& call, Str list) {
  return build(call, OFFSET_SIZE * packed::count(list), [&](u8* out) {
    for (Str left = list; left.n; packed::next(left)) {
      for (int i = 0; i < OFFSET_SIZE; i++) *out++ = (u8)((list.n - left.n) >> 8 * i);
    }
  });
}

GQE_FN i64 offset_at(Str offsets, i64 i) { return (i64)load_upto8(offsets.p + OFFSET_SIZE * i, OFFSET_SIZE); }

GQE_FN Str list_element(Str list, Str offsets, i64 i) {
  if (i < 0 || i >= offsets.n / OFFSET_SIZE) return Str{};
  const i64 start = min(offset_at(offsets, i), list.n);
  Str left{list.p + start, list.n - start};
  return packed::next(left);
}

}  // namespace gqe
