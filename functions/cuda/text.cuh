// Functions that give a part of a string, or a place in it.
// Needs: find.cuh utf8.cuh

namespace gqe {

constexpr i64 LONGEST_STRING = 1ll << 40;

GQE_FN Str substring(Str s, i64 from, i64 length) {
  from = min(max(from, -LONGEST_STRING), LONGEST_STRING);
  length = min(max(length, -LONGEST_STRING), 2 * LONGEST_STRING);
  const i64 at = from < 0 ? char_length(s) + from : from - 1, start = max(min(at, at + length), 0ll);
  return slice(s, start, max(at, at + length) - start);
}

GQE_FN Str left(Str s, i64 n) { return slice(s, 0, n < 0 ? n + char_length(s) : n); }
GQE_FN Str right(Str s, i64 n) { return rest(s, skip_chars(s, n < 0 ? -max(n, -LONGEST_STRING) : char_length(s) - n)); }

// Whether the character from start to end is in a set. In UTF-8 no character's bytes occur within another's.
GQE_FN bool among(Str set, Str s, i64 start, i64 end) { return find_end(set, Str{s.p + start, end - start}, 0) >= 0; }

GQE_FN Str trim_left(Str s, Str set) {
  i64 start = 0;
  for (i64 end; start < s.n && among(set, s, start, end = next_char(s, start));) start = end;
  return rest(s, start);
}

GQE_FN Str trim_right(Str s, Str set) {
  while (s.n > 0) {
    i64 start = s.n - 1;
    while (start > 0 && continues(s.p[start])) start--;
    if (!among(set, s, start, s.n)) break;
    s.n = start;
  }
  return s;
}

GQE_FN i64 position(Str s, Str needle) {
  const i64 end = find_end(s, needle, 0);
  return end < 0 ? 0 : char_length(Str{s.p, end - needle.n}) + 1;
}

GQE_COLD Str split_part(Str s, Str separator, i64 n) {
  if (n == 0) return Str{};
  if (separator.n == 0) return substring(s, n, 1);
  if (n < 0) n += count_matches(s, separator) + 2;
  for (i64 start = 0; start >= 0 && n > 0; n--) {
    const i64 end = find_end(s, separator, start);
    if (n == 1) return Str{s.p + start, (end < 0 ? s.n : end - separator.n) - start};
    start = end;
  }
  return Str{};
}

}  // namespace gqe
