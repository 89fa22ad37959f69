// The text of lists, structs and maps. This is the twin of nested.go and parts.go in the Go package spell.
// Needs: packed.cuh scanner.cuh

namespace gqe {

GQE_FN bool spells_null(Str s) { return s.n == 4 && (load_upto8(s.p, 4) | 0x20202020) == 0x6c6c756e; }
GQE_FN bool opens_part(u8 c) { return c == '[' || c == '{' || c == '('; }
GQE_FN bool closes_part(u8 c) { return c == ']' || c == '}' || c == ')'; }

GQE_COLD Str quote_part(const Call& call, Str s) {
  bool needed = !s.n || is_space(s.p[0]) || is_space(s.p[s.n - 1]) || spells_null(s);
  for (i64 i = 0; i < s.n; i++) {
    const u8 c = s.p[i];
    needed |= opens_part(c) || closes_part(c) || c == '"' || c == '\'' || c == ',' || c == ':' || c == '=' || c == '\\';
  }
  if (!needed) return s;
  return packed::write(call, [&](packed::Writer& w) {
    w.byte('\'');
    for (i64 i = 0; i < s.n; i++) {
      if (s.p[i] == '\'' || s.p[i] == '\\') w.byte('\\');
      w.byte(s.p[i]);
    }
    w.byte('\'');
  });
}

GQE_FN Str without_blanks(Str s) {
  while (s.n && is_space(s.p[0])) s.p++, s.n--;
  while (s.n && is_space(s.p[s.n - 1])) s.n--;
  return s;
}

// Follows the quotes and brackets in a part.
struct PartReader {
  u8 quote = 0;
  bool escaped = false;
  i64 depth = 0;

  __device__ bool outside() const { return !quote && !depth; }

  // Whether c is text, rather than a quote or an escape outside any brackets.
  __device__ bool read(u8 c) {
    if (escaped) {
      escaped = false;
      return true;
    }
    if (quote && c == '\\') {
      escaped = true;
    } else if (quote ? c == quote : c == '\'' || c == '"') {
      quote = quote ? 0 : c;
    } else {
      if (!quote) depth += opens_part(c) - (closes_part(c) && depth > 0);
      return true;
    }
    return depth > 0;
  }
};

// Writes the part before the first mark outside quotes and brackets, and cuts both from text. It gives whether there is
// such a mark, and clears ok if a quote or bracket is never closed.
GQE_COLD bool move_part(packed::Writer& w, Str& text, u8 mark, bool& ok) {
  PartReader r;
  i64 end = 0;
  for (; end < text.n && (text.p[end] != mark || !r.outside()); end++) r.read(text.p[end]);
  ok &= r.outside();
  const bool found = end < text.n;
  const Str part = without_blanks(Str{text.p, end});
  text = Str{text.p + end + found, text.n - end - found};
  if (spells_null(part)) {
    w.byte(packed::NIL);
    return found;
  }
  w.byte(packed::TEXT);
  for (i64 i = 0; i < part.n; i++) {
    const u8 c = part.p[i];
    if (!r.read(c)) continue;
    if (c <= packed::ESCAPE) w.byte(packed::ESCAPE);
    w.byte(c + (c <= packed::ESCAPE));
  }
  w.byte(packed::CLOSE);
  return found;
}

GQE_COLD Str split_nested(const Call& call, Str text, Str marks) {
  text = without_blanks(text);
  if (marks.n < 2 || text.n < 2 || text.p[0] != marks.p[0] || text.p[text.n - 1] != marks.p[1]) return packed::fail(call);
  bool ok = true;
  const Str parts = packed::write(call, [&](packed::Writer& w) {
    Str left = without_blanks(Str{text.p + 1, text.n - 2});
    for (bool more = left.n; more;) {
      if (marks.n > 2) {
        w.byte(packed::OPEN);
        if (!move_part(w, left, marks.p[2], ok)) ok = false;
      }
      more = move_part(w, left, ',', ok) && (left.n || marks.p[0] != '(');
      if (marks.n > 2) w.byte(packed::CLOSE);
    }
  });
  return ok ? parts : packed::fail(call);
}

}  // namespace gqe
