// Making one value of a list's elements.
// Needs: packed.cuh

namespace gqe {

GQE_COLD Str drop_nulls(const Call& call, Str list) {
  if (!packed::has_null(list)) return list;
  return packed::rewrite(call, list, [](packed::Writer& w, Str element) {
    if (!packed::is_null(element)) w.bytes(element);
  });
}

GQE_COLD Str extreme_element(Str list, bool greatest) {
  Str best{};
  while (list.n) {
    const Str element = packed::next(list);
    if (!packed::is_null(element) && (!best.n || (compare(element, best) > 0) == greatest)) best = element;
  }
  return best;
}

GQE_COLD i128 sum_wides(const Call& call, Str list) {
  i128 sum = 0;
  while (list.n) {
    const i128 before = sum, v = packed::wide_of(packed::next(list));
    sum = (u128)before + (u128)v;
    if (((before ^ sum) & (v ^ sum)) < 0) call.fail();
  }
  return sum;
}

GQE_COLD double sum_floats(Str list) {
  double sum = 0;
  while (list.n) sum += packed::float_of(packed::next(list));
  return sum;
}

GQE_COLD Str join_texts(const Call& call, Str list, Str separator) {
  return packed::write(call, [&](packed::Writer& w) {
    for (Str left = list, before{}; left.n; before = separator) w.bytes(before), w.bytes(packed::text_of(call, packed::next(left)));
  });
}

// The sum of the products, or if how is 1 of the squares of the differences.
GQE_COLD double multiply_lists(const Call& call, Str a, Str b, i64 how) {
  double sum = 0;
  while (a.n || b.n) {
    const Str x = packed::next(a), y = packed::next(b);
    if (packed::is_null(x) || packed::is_null(y)) call.fail();
    const double u = packed::float_of(x), v = packed::float_of(y);
    sum += how == 1 ? (u - v) * (u - v) : u * v;
  }
  return sum;
}

}  // namespace gqe
