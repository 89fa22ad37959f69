// A list as a set that remembers the order in which its elements came.
// Needs: list_search.cuh

namespace gqe {

// The elements without their repeats, and how many those are. There are none if the arena is full.
GQE_COLD Str* firsts_of(const Call& call, Str list, i64& kept) {
  const i64 count = packed::count(list);
  const PlacedElement* sorted = sorted_elements(call, list, count, 0);
  Str* placed = room_for<Str>(call, count);
  kept = 0;
  if (!sorted || !placed) return nullptr;
  for (i64 i = 0; i < count; i++) {
    placed[sorted[i].place - 1] = i == 0 || !equal(sorted[i].element, sorted[i - 1].element) ? sorted[i].element : Str{};
  }
  for (i64 i = 0; i < count; i++) {
    if (placed[i].n) placed[kept++] = placed[i];
  }
  return placed;
}

GQE_COLD Str swap_remove(const Call& call, Str list, Str others) {
  i64 count;
  Str* kept = firsts_of(call, list, count);
  while (others.n) {
    const Str other = packed::next(others);
    i64 at = 0;
    while (at < count && !equal(kept[at], other)) at++;
    if (at < count) kept[at] = kept[--count];
  }
  return packed::write(call, [&](packed::Writer& w) {
    for (i64 i = 0; i < count; i++) w.bytes(kept[i]);
  });
}

GQE_FN Str first_occurrences(const Call& call, Str list) { return swap_remove(call, list, Str{}); }

}  // namespace gqe
