// LIKE with any pattern. Constant ones that have no _ become searches instead.
// Needs: utf8.cuh

namespace gqe {

GQE_FN bool like(Str s, Str pattern, i64 escape) {
  i64 i = 0, p = 0, retry_at = 0, after_percent = -1;
  while (i < s.n || p < pattern.n) {
    if (p < pattern.n) {
      const bool escaped = pattern.p[p] == escape && p + 1 < pattern.n;
      const u8 c = pattern.p[p + escaped];
      if (!escaped && c == '%') {
        if (++p == pattern.n) return true;
        after_percent = p, retry_at = i;
        continue;
      }
      if (i == s.n) return false;
      const bool any = !escaped && c == '_';
      if (any || c == s.p[i]) {
        i = any ? next_char(s, i) : i + 1, p += 1 + escaped;
        continue;
      }
    }
    if (after_percent < 0) return false;
    i = retry_at = next_char(s, retry_at), p = after_percent;
  }
  return true;
}

GQE_FN i64 escape_byte(const Call& call, Str pattern, Str escape) {
  if (escape.n == 0) return -1;
  i64 trailing = 0;
  while (trailing < pattern.n && pattern.p[pattern.n - 1 - trailing] == escape.p[0]) trailing++;
  if (escape.n > 1 || trailing % 2) call.fail();
  return escape.p[0];
}

}  // namespace gqe
