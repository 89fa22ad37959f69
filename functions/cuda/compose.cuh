// Functions that put new strings together.
// Needs: copy.cuh find.cuh utf8.cuh

namespace gqe {

constexpr i64 LONGEST_RESULT = 2147483647;

GQE_FN Str failed(const Call& call) {
  call.fail();
  return Str{};
}

GQE_FN Str concat(const Call& call, Str a, Str b) {
  if (a.n == 0 || b.n == 0) return a.n ? a : b;
  return build(call, a.n + b.n, [&](u8* out) { append(append(out, a), b); });
}

GQE_FN Str drop_bytes(Str s, i64 n) { return rest(s, min(n, s.n)); }

// size bytes of s, over and over.
GQE_FN Str cycle(const Call& call, Str s, i64 size) {
  return build(call, size, [&](u8* out) {
    for (i64 left = size; left > 0; left -= s.n) out = append(out, Str{s.p, min(left, s.n)});
  });
}

GQE_COLD Str repeat(const Call& call, Str s, i64 n) {
  if (n <= 0 || s.n == 0) return Str{};
  return n > LONGEST_RESULT / s.n ? failed(call) : cycle(call, s, n * s.n);
}

GQE_COLD Str replace(const Call& call, Str s, Str old, Str with) {
  const i64 count = old.n ? count_matches(s, old) : 0, size = s.n + count * (with.n - old.n);
  if (count == 0) return s;
  if (size > LONGEST_RESULT) return failed(call);
  return build(call, size, [&](u8* out) {
    i64 start = 0;
    for (i64 end; (end = find_end(s, old, start)) >= 0; start = end) {
      out = append(append(out, Str{s.p + start, end - old.n - start}), with);
    }
    append(out, rest(s, start));
  });
}

// What one character becomes.
GQE_COLD Str translated(Str character, Str from, Str to) {
  const i64 end = find_end(from, character, 0);
  return end < 0 ? character : slice(to, char_length(Str{from.p, end - character.n}), 1);
}

GQE_COLD Str translate(const Call& call, Str s, Str from, Str to) {
  i64 size = 0;
  for (i64 at = 0, end; at < s.n; at = end) end = next_char(s, at), size += translated(Str{s.p + at, end - at}, from, to).n;
  return build(call, size, [&](u8* out) {
    for (i64 at = 0, end; at < s.n; at = end) end = next_char(s, at), out = append(out, translated(Str{s.p + at, end - at}, from, to));
  });
}

GQE_COLD Str padding(const Call& call, Str s, i64 width, Str fill) {
  const i64 lacking = width - char_length(s), each = char_length(fill);
  if (lacking <= 0) return Str{};
  if (each == 0 || lacking / each >= LONGEST_RESULT / fill.n) return failed(call);
  return cycle(call, fill, lacking / each * fill.n + skip_chars(fill, lacking % each));
}

GQE_FN Str chr(const Call& call, i64 code) {
  if (!is_rune(code)) return failed(call);
  return build(call, rune_size((i32)code), [&](u8* out) { encode(out, (i32)code); });
}

}  // namespace gqe
