// The functions of regular expressions, and GLOB.
// Needs: regex_search.cuh pieces.cuh

namespace gqe {

GQE_FN bool regex_test(Str s, Str program) {
  const regex::Program p(program);
  const u32 cells = p[regex::TABLE];
  u32 row = p[regex::STARTS + regex::EDGE];
  for (i64 at = 0; row - 1 < 0xFFFF;) {
    const Rune c = p.class_at(s, at);
    at += c.size, row = p[cells + row + c.code];
  }
  return row != 0;
}

GQE_COLD bool regex_search(const Call& call, Str s, Str program) { return regex::Matcher(call, program, s).find(0, 0).found; }

GQE_COLD Str regex_extract(const Call& call, Str s, Str program, i64 group) {
  return regex::Matcher(call, program, s).find(0, group).span.of(s);
}

GQE_COLD Str regex_extract_all(const Call& call, Str s, Str program, i64 group) {
  const regex::Matcher m(call, program, s);
  return drafted(call, [&](Writer& w) {
    for (i64 at = 0; at <= s.n && group >= 0;) {
      const regex::Match whole = m.find(at, 0);
      if (!whole.found) break;
      if (group > m.p[regex::GROUPS] || group > regex::TRACKED) return false;
      const regex::Span g = m.group_of(whole.span, group);
      g.start < 0 ? put_null_piece(w) : put_piece(w, g.of(s));
      at = whole.span.start == whole.span.end ? next_char(s, whole.span.end) : whole.span.end;
    }
    return true;
  });
}

GQE_COLD Str regex_split(const Call& call, Str s, Str program) {
  const regex::Matcher m(call, program, s);
  return drafted(call, [&](Writer& w) {
    i64 at = 0;
    while (at < s.n) {
      regex::Match cut = m.find(at, 0);
      if (cut.span.end == at) cut.span.start = cut.span.end = (i32)next_char(s, at), cut.found = cut.span.end < s.n;
      if (!cut.found) break;
      put_piece(w, part(s, at, cut.span.start));
      at = cut.span.end;
    }
    put_piece(w, rest(s, at));
    return true;
  });
}

GQE_COLD Str regex_replace(const Call& call, Str s, Str program, Str with) {
  const regex::Matcher m(call, program, s);
  return drafted(call, [&](Writer& w) {
    for (i64 i = 0; i < with.n; i++) {
      if (with.p[i] != '\\') continue;
      if (++i == with.n || (with.p[i] != '\\' && (u8)(with.p[i] - '0') > min((i64)m.p[regex::GROUPS], 9ll))) return false;
    }
    i64 copied = 0;
    m.each([&](regex::Span whole) {
      w.text(part(s, copied, whole.start));
      for (i64 i = 0; i < with.n; i++) {
        const bool plain = with.p[i] != '\\' || with.p[++i] == '\\';
        plain ? w.byte(with.p[i]) : w.text(m.group_of(whole, with.p[i] - '0').of(s));
      }
      return copied = whole.end, m.p[regex::GLOBAL] != 0;
    });
    w.text(rest(s, copied));
    return true;
  });
}

GQE_COLD Str regex_escape(const Call& call, Str s) {
  return drafted(call, [&](Writer& w) {
    for (i64 i = 0; i < s.n; i++) {
      const u8 c = s.p[i];
      if (c < 0x80 && c != '_' && !is_alphanumeric(c)) w.byte('\\');
      c ? w.byte(c) : w.text("x00");
    }
    return true;
  });
}

// The offset after the element of a pattern at p, if that matches c; otherwise -1.
GQE_FN i64 glob_step(Str pattern, i64 p, u8 c) {
  const u8 first = pattern.p[p++];
  if (first == '\\') return p < pattern.n && pattern.p[p] == c ? p + 1 : -1;
  if (first != '[') return first == '?' || first == c ? p : -1;
  const bool invert = p < pattern.n && pattern.p[p] == '!';
  bool among = false;
  for (const i64 start = p += invert; p < pattern.n; p++) {
    const u8 lo = pattern.p[p];
    if (lo == ']' && p > start) return among != invert ? p + 1 : -1;
    if (p + 2 < pattern.n && pattern.p[p + 1] == '-' && pattern.p[p + 2] != ']') p += 2;
    among |= lo <= c && c <= pattern.p[p];
  }
  return -1;
}

GQE_COLD bool glob(Str s, Str pattern) {
  for (i64 i = 0, p = 0, retry_at = 0, after_star = -1; i < s.n || p < pattern.n;) {
    if (p < pattern.n && pattern.p[p] == '*') {
      after_star = ++p, retry_at = i;
    } else if (i == s.n) {
      return false;
    } else if (p < pattern.n && (p = glob_step(pattern, p, s.p[i])) >= 0) {
      i++;
    } else if (after_star < 0) {
      return false;
    } else {
      i = ++retry_at, p = after_star;
    }
  }
  return true;
}

}  // namespace gqe
