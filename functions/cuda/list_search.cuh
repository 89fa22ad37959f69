// Searching and sorting lists. Elements compare by their bytes.
// Needs: packed.cuh

namespace gqe {

GQE_FN i64 find_element(Str list, Str wanted) {
  for (i64 place = 1; list.n; place++) {
    if (equal(packed::next(list), wanted)) return place;
  }
  return 0;
}

enum : i64 { SORT_DESCENDING = 1, SORT_NULLS_FIRST = 2, SORT_PLACES = 4, SORT_DISTINCT = 8 };

struct PlacedElement {
  Str element;
  i64 place;

  __device__ bool precedes(const PlacedElement& other, i64 how) const {
    const int order = compare(element, other.element);
    const bool reversed = how & (packed::is_null(element) || packed::is_null(other.element) ? SORT_NULLS_FIRST : SORT_DESCENDING);
    return order ? (order < 0) != reversed : place < other.place;
  }
};

// Heapsort, which needs no more room, and no stack.
template <class T>
GQE_FN void sort_elements(T* all, i64 count, i64 how) {
  for (i64 unheaped = count / 2, end = count; end > 1;) {
    T moved;
    if (unheaped > 0) {
      moved = all[--unheaped];
    } else {
      moved = all[--end], all[end] = all[0];
    }
    i64 at = unheaped;
    for (i64 child; (child = 2 * at + 1) < end; at = child) {
      child += child + 1 < end && all[child].precedes(all[child + 1], how);
      if (!moved.precedes(all[child], how)) break;
      all[at] = all[child];
    }
    all[at] = moved;
  }
}

// Null if count is 0, or the arena is full.
template <class T>
GQE_FN T* room_for(const Call& call, i64 count) {
  const u8* room = count ? call.alloc(count * sizeof(T) + 7) : nullptr;
  return (T*)(((u64)room + 7) & ~7ull);
}

GQE_FN const PlacedElement* sorted_elements(const Call& call, Str list, i64 count, i64 how) {
  PlacedElement* all = room_for<PlacedElement>(call, count);
  if (!all) return nullptr;
  for (i64 i = 0; i < count; i++) all[i] = PlacedElement{packed::next(list), i + 1};
  sort_elements(all, count, how);
  return all;
}

GQE_COLD Str sort_list(const Call& call, Str list, i64 how) {
  const i64 count = packed::count(list);
  const PlacedElement* all = sorted_elements(call, list, count, how);
  if (!all) return Str{};
  return packed::write(call, [&](packed::Writer& w) {
    for (i64 i = 0; i < count; i++) {
      if (how & SORT_DISTINCT && (packed::is_null(all[i].element) || (i > 0 && equal(all[i].element, all[i - 1].element)))) continue;
      how & SORT_PLACES ? w.put(all[i].place) : w.bytes(all[i].element);
    }
  });
}

// Both lists ascend.
GQE_COLD Str shared_elements(const Call& call, Str list, Str others) {
  return packed::write(call, [&](packed::Writer& w) {
    for (Str left = list, later = others, other{}; left.n;) {
      const Str element = packed::next(left);
      while (later.n && compare(other, element) < 0) other = packed::next(later);
      if (equal(other, element)) w.bytes(element);
    }
  });
}

}  // namespace gqe
