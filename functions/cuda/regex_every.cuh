// The functions of regular expressions that work as the libraries of Go and Rust do.
// Needs: regex_search.cuh pieces.cuh

namespace gqe {

GQE_COLD i64 regex_offset(const Call& call, Str s, Str program, i64 group) { return regex::Matcher(call, program, s).find(0, group).span.start; }

GQE_COLD i64 regex_count(const Call& call, Str s, Str program) {
  i64 count = 0;
  regex::Matcher(call, program, s).each([&](regex::Span) { return ++count > 0; });
  return count;
}

GQE_COLD Str regex_pieces(const Call& call, Str s, Str program, i64 choice) {
  enum { THROUGH, BETWEEN, MATCHED };
  const regex::Matcher m(call, program, s);
  return drafted(call, [&](Writer& w) {
    i64 at = 0;
    m.each([&](regex::Span whole) {
      if (choice != MATCHED) put_piece(w, part(s, at, choice == THROUGH ? whole.end : whole.start));
      if (choice & MATCHED) put_piece(w, whole.of(s));
      return at = whole.end, true;
    });
    if (choice & BETWEEN || (choice == THROUGH && at < s.n)) put_piece(w, rest(s, at));
    return true;
  });
}

// Reads what follows a dollar. The group is -1 if that stands for itself, and beyond those tracked if it names none.
GQE_FN i64 read_reference(Str text, i64& at) {
  i64 start = at, end = at;
  if (at < text.n && text.p[at] == '{') {
    while (end < text.n && text.p[end] != '}') end++;
    if (end == text.n) return -1;
    start++, at = end + 1;
  } else {
    while (end < text.n && (is_alphanumeric(text.p[end]) || text.p[end] == '_')) end++;
    if (end == start) return at += at < text.n && text.p[at] == '$', -1;
    at = end;
  }
  i64 group = start == end ? regex::TRACKED + 1 : 0;
  for (; start < end && group <= regex::TRACKED; start++) {
    const u8 digit = text.p[start] - '0';
    group = digit > 9 ? regex::TRACKED + 1 : 10 * group + digit;
  }
  return group;
}

GQE_COLD Str regex_substitute(const Call& call, Str s, Str program, Str with, i64 most) {
  const regex::Matcher m(call, program, s);
  return drafted(call, [&](Writer& w) {
    i64 copied = 0, done = 0;
    m.each([&](regex::Span whole) {
      if (done++ == most) return false;
      w.text(part(s, copied, whole.start));
      for (i64 at = 0; at < with.n;) {
        const u8 c = with.p[at++];
        const i64 group = c == '$' ? read_reference(with, at) : -1;
        if (group < 0) w.byte(c);
        if (group >= 0 && group <= regex::TRACKED) w.text(m.group_of(whole, group).of(s));
      }
      return copied = whole.end, true;
    });
    return w.text(rest(s, copied)), true;
  });
}

}  // namespace gqe
