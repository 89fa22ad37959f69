// Unicode's full mappings of case. This is the twin of the Go package casing, which writes full_case_table.cuh.
// Needs: draft.cuh full_case_table.cuh

namespace gqe {
namespace casing {

enum : i32 { LOWER = 0, ALPHABETIC = 1, CASED = 2, IGNORABLE = 4, UNKNOWN = CASED, SIGMA = 0x3A3, FINAL_SIGMA = 0x3C2 };

// The place of the last among so many entries whose key is at most code, or 0.
template <class Key>
GQE_FN i32 last_up_to(i32 code, i32 count, Key key) {
  i32 lo = 0;
  for (i32 hi = count; hi - lo > 1;) {
    const i32 middle = (lo + hi) / 2;
    (key(middle) <= code ? lo : hi) = middle;
  }
  return lo;
}

GQE_COLD i32 traits_of(i32 code) {
  return CASE_TRAITS[last_up_to(code, sizeof(CASE_TRAITS) / sizeof(i32), [](i32 i) { return CASE_TRAITS[i] >> 3; })] & 7;
}

// The form of the sigma at an offset in lower case, or 0 if that is not known.
GQE_COLD i32 small_sigma(Str s, i64 at) {
  i32 before = IGNORABLE, after = IGNORABLE;
  for (i64 i = at - 1; i >= 0 && before & IGNORABLE; i--) {
    if (!continues(s.p[i])) before = traits_of(decode(s, i).code);
  }
  for (i64 i = at + 2; i < s.n && after & IGNORABLE; i = next_char(s, i)) after = traits_of(decode(s, i).code);
  if (before == UNKNOWN || after == UNKNOWN) return 0;
  return (before & (CASED | IGNORABLE)) == CASED && (after & (CASED | IGNORABLE)) != CASED ? FINAL_SIGMA : FINAL_SIGMA + 1;
}

GQE_COLD void write_mapped(Writer& w, i32 code, i64 to) {
  const FullCase& found = FULL_CASES[last_up_to(code, sizeof(FULL_CASES) / sizeof(FullCase), [](i32 i) { return FULL_CASES[i].code; })];
  if (found.code != code) return w.rune(code);
  for (i32 i = 0; i < 3 && found.to[to][i]; i++) w.rune(found.to[to][i]);
}

}  // namespace casing

GQE_COLD Str recase(const Call& call, Str s, i64 first, i64 rest) {
  using namespace casing;
  return drafted(call, [&](Writer& w) {
    for (i64 at = 0, to = first; at < s.n;) {
      const Rune r = decode(s, at);
      const bool letter = (u32)((r.code | 0x20) - 'a') < 26;
      if (r.code < 0x80) {
        w.byte(!letter ? r.code : to == LOWER ? r.code | 0x20 : r.code & ~0x20);
      } else if (r.code == SIGMA && to == LOWER) {
        const i32 sigma = small_sigma(s, at);
        if (!sigma) return false;
        w.rune(sigma);
      } else {
        write_mapped(w, r.code, to);
      }
      const i32 traits = first != rest && r.code >= 0x80 ? traits_of(r.code) : letter * ALPHABETIC;
      if (traits == UNKNOWN) return false;
      at += r.size, to = traits & ALPHABETIC ? rest : first;
    }
    return true;
  });
}

}  // namespace gqe
