// The statistics that need all of a list's values at once.
// Needs: list_search.cuh

namespace gqe {

// Calls use with the first of each set of equal elements but NULL, and the size of the set, in ascending order.
template <class Use>
GQE_FN void tally(const PlacedElement* sorted, i64 count, Use use) {
  for (i64 start = 0, end = 0; sorted && start < count && !packed::is_null(sorted[start].element); start = end) {
    while (end < count && equal(sorted[end].element, sorted[start].element)) end++;
    use(sorted[start], end - start);
  }
}

GQE_COLD Str commonest_element(const Call& call, Str list) {
  const i64 count = packed::count(list);
  PlacedElement best{};
  i64 most = 0;
  tally(sorted_elements(call, list, count, 0), count, [&](PlacedElement first, i64 n) {
    if (n > most || (n == most && first.place < best.place)) best = first, most = n;
  });
  return best.element;
}

GQE_COLD Str count_each(const Call& call, Str list) {
  const i64 count = packed::count(list);
  const PlacedElement* sorted = sorted_elements(call, list, count, 0);
  return packed::write(call, [&](packed::Writer& w) {
    tally(sorted, count, [&](PlacedElement first, i64 n) { w.byte(packed::OPEN), w.bytes(first.element), w.put(n), w.byte(packed::CLOSE); });
  });
}

GQE_COLD double entropy_of_counts(Str entries) {
  const auto count_in = [](Str entry) { return (double)packed::int_of(packed::skip(packed::inside(entry), 1)); };
  double total = 0, bits = 0;
  for (Str left = entries; left.n;) total += count_in(packed::next(left));
  while (entries.n) {
    const double share = count_in(packed::next(entries)) / total;
    bits -= share * log2(share);
  }
  return bits;
}

enum : i64 { OF_FLOATS, OF_INTEGERS, OF_DECIMALS };

struct RankedNumber {
  double v;

  __device__ bool precedes(const RankedNumber& other, i64) const { return v == v && !(v >= other.v); }
};

GQE_COLD Str mad_of_list(const Call& call, Str list, i64 kind) {
  const i64 count = packed::count(list);
  RankedNumber* all = room_for<RankedNumber>(call, count);
  if (!all) return Str{};
  for (i64 i = 0; i < count; i++) {
    const Str element = packed::next(list);
    all[i].v = kind == OF_FLOATS ? packed::float_of(element) : (double)packed::int_of(element);
  }
  for (bool distances = false;; distances = true) {
    sort_elements(all, count, 0);
    double middle = all[(count - 1) / 2].v;
    if (count % 2 == 0) middle = fma(middle, 0.5, all[count / 2].v * 0.5);
    if (kind == OF_DECIMALS) middle = trunc(middle);
    if (distances) return packed::pack(call, middle);
    for (i64 i = 0; i < count; i++) all[i].v = fabs(all[i].v - middle);
  }
}

}  // namespace gqe
