// Upper and lower case. case_table.cuh is written from Go's tables.
// Needs: copy.cuh utf8.cuh case_table.cuh

namespace gqe {

GQE_FN i32 in_case(i32 code, bool upper) {
  if (code < 0x80) return (u32)(code - (upper ? 'a' : 'A')) < 26 ? code ^ 0x20 : code;
  if (code == 0xDF && upper) return 0x1E9E;  // ß, as in DuckDB
  for (i32 lo = 0, hi = sizeof(CASE_RANGES) / sizeof(CaseRange); lo < hi;) {
    const i32 middle = (lo + hi) / 2;
    const CaseRange r = CASE_RANGES[middle];
    if (code < r.lo) {
      hi = middle;
    } else if (code > r.hi) {
      lo = middle + 1;
    } else {
      const i32 delta = upper ? r.upper : r.lower;
      return delta > 0x10FFFF ? r.lo + ((code - r.lo) & ~1) + !upper : code + delta;
    }
  }
  return code;
}

GQE_COLD Str change_case(const Call& call, Str s, bool upper) {
  i64 size = is_ascii(s) ? s.n : 0;
  for (i64 at = size; at < s.n;) {
    const Rune r = decode(s, at);
    at += r.size, size += rune_size(in_case(r.code, upper));
  }
  return build(call, size, [&](u8* out) {
    for (i64 at = 0; at < s.n;) {
      const Rune r = decode(s, at);
      at += r.size, out = encode(out, in_case(r.code, upper));
    }
  });
}

GQE_FN Str upper(const Call& call, Str s) { return change_case(call, s, true); }
GQE_FN Str lower(const Call& call, Str s) { return change_case(call, s, false); }

}  // namespace gqe
