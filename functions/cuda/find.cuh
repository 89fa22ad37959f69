// Searching for bytes.

namespace gqe {

GQE_FN i64 byte_length(Str s) { return s.n; }
GQE_FN bool starts_with(Str s, Str prefix) { return s.n >= prefix.n && compare_bytes(s.p, prefix.p, prefix.n) == 0; }
GQE_FN bool ends_with(Str s, Str suffix) {
  return s.n >= suffix.n && compare_bytes(s.p + (s.n - suffix.n), suffix.p, suffix.n) == 0;
}

// The 8 bytes that start `bytes`, below 8, into two neighbouring words.
GQE_FN u64 straddle(u64 low, u64 high, u32 bytes) { return low >> 8 * bytes | high << 1 << (63 - 8 * bytes); }

// The offset just past the first match at or after `from`; -1 if there is none, or if `from` is -1.
//
// Each aligned word is loaded once, and its 8 places are tested together against two bytes of the needle. Some lane of a
// warp passes that at almost every word, so the needle's first 8 bytes are then compared in registers.
GQE_FN i64 find_end(Str s, Str needle, i64 from) {
  const i64 last = s.n - needle.n;
  if (from < 0 || from > last) return -1;
  if (needle.n == 0) return from;
  constexpr u64 ONES = 0x0101010101010101ull;
  const u32 far = needle.n < 8 ? (u32)needle.n - 1 : 7;
  const u64 mask = ~0ull >> (56 - 8 * far), head = load8(needle.p) & mask;
  const u64 firsts = (head & 255) * ONES, fars = (head >> 8 * far) * ONES;

  i64 at = from - (i64)((u64)(s.p + from) & 7);
  for (u64 low = *(const u64*)(s.p + at), high; at <= last; at += 8, low = high) {
    high = *(const u64*)(s.p + at + 8);
    const u64 differ = (low ^ firsts) | (straddle(low, high, far) ^ fars);
    for (u64 places = (differ - ONES) & ~differ & ONES << 7; places; places &= places - 1) {
      const u32 byte = (u32)(__ffsll((i64)places) - 1) >> 3;
      if ((straddle(low, high, byte) & mask) != head) continue;
      const i64 start = at + byte;
      if (start >= from && start <= last && compare_bytes(s.p + start + 8, needle.p + 8, needle.n - 8) == 0) return start + needle.n;
    }
  }
  return -1;
}

// How often a needle that is not empty occurs, without overlap.
GQE_FN i64 count_matches(Str s, Str needle) {
  i64 count = 0;
  for (i64 end = 0; (end = find_end(s, needle, end)) >= 0;) count++;
  return count;
}

}  // namespace gqe
