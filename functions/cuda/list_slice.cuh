// Taking some of a list's elements.
// Needs: packed.cuh utf8.cuh

namespace gqe {

// Turns the places of a slice's first and last item, among count, into how many to skip and to keep.
GQE_FN void slice_bounds(i64 count, i64& from, i64& to) {
  if (from < 0) from += count + 1;
  if (to < 0) to += count + 1;
  from = max(from, (i64)1) - 1;
  to = max(to, from) - from;
}

GQE_COLD Str slice_list(Str list, i64 from, i64 to) {
  slice_bounds(packed::count(list), from, to);
  list = packed::skip(list, from);
  return Str{list.p, list.n - packed::skip(list, to).n};
}

GQE_FN Str slice_text(Str s, i64 from, i64 to) {
  slice_bounds(char_length(s), from, to);
  return slice(s, from, to);
}

GQE_COLD Str reverse_list(const Call& call, Str list) {
  return build(call, list.n, [&](u8* out) {
    for (Str left = list; left.n;) {
      const Str element = packed::next(left);
      append(out + left.n, element);
    }
  });
}

GQE_COLD Str stride_list(const Call& call, Str list, i64 step) {
  if (step == 0) return packed::fail(call);
  return packed::write(call, [&](packed::Writer& w) {
    Str left = list;
    for (i64 i = 0; left.n; i++) {
      const Str element = packed::next(left);
      if (i % step == 0) w.bytes(element);
    }
  });
}

GQE_COLD Str mask_list(const Call& call, Str list, Str mask) {
  if (packed::has_null(mask)) return packed::fail(call);
  return packed::write(call, [&](packed::Writer& w) {
    for (Str left = list, flags = mask; flags.n;) {
      const Str element = packed::next(left);
      if (packed::is_true(packed::next(flags))) w.element(element);
    }
  });
}

}  // namespace gqe
