// Reversing what a reader sees as characters. mark_table.cuh is written from Go's tables.
// Needs: copy.cuh utf8.cuh mark_table.cuh

namespace gqe {

// Whether a character belongs with the one before it.
GQE_FN bool attaches(i32 code) {
  i32 lo = 0;
  for (i32 hi = code < 0x80 ? 0 : sizeof(MARK_EDGES) / sizeof(i32); lo < hi;) {
    const i32 middle = (lo + hi) / 2;
    if (MARK_EDGES[middle] <= code) {
      lo = middle + 1;
    } else {
      hi = middle;
    }
  }
  return lo % 2;
}

GQE_FN bool is_flag_half(i32 code) { return code >= 0x1F1E6 && code <= 0x1F1FF; }

GQE_FN bool is_picture(i32 code) { return (code >= 0x2600 && code <= 0x27BF) || (code >= 0x1F000 && !is_flag_half(code)); }

GQE_FN i64 cluster_size(Str s) {
  const Rune first = decode(s, 0);
  i64 size = first.size;
  for (i32 previous = first.code; size < s.n;) {
    const Rune r = decode(s, size);
    const bool emoji = is_picture(first.code) && previous == 0x200D && is_picture(r.code);
    const bool flag = size == first.size && is_flag_half(previous) && is_flag_half(r.code);
    if (!emoji && !flag && !attaches(r.code)) break;
    previous = r.code, size += r.size;
  }
  return size;
}

GQE_COLD Str reverse(const Call& call, Str s) {
  return build(call, s.n, [&](u8* out) {
    for (Str left = s; left.n > 0;) {
      const i64 size = cluster_size(left);
      append(out + left.n - size, Str{left.p, size});
      left = rest(left, size);
    }
  });
}

}  // namespace gqe
