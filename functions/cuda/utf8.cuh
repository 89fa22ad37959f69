// Counting and reading characters.

namespace gqe {

constexpr u64 HIGH_BITS = 0x8080808080808080ull;

GQE_FN bool continues(u8 byte) { return (byte & 0xC0) == 0x80; }

GQE_FN i64 char_length(Str s) {
  i64 count = s.n;
  for (i64 i = 0; i < s.n; i += 8) {
    u64 word = load_upto8(s.p + i, s.n - i);
    count -= __popcll(word & ~(word << 1) & HIGH_BITS);
  }
  return count;
}

GQE_FN bool is_ascii(Str s) {
  u64 all = 0;
  for (i64 i = 0; i < s.n; i += 8) all |= load_upto8(s.p + i, s.n - i);
  return !(all & HIGH_BITS);
}

// The offset after the character at an offset within s.
GQE_FN i64 next_char(Str s, i64 at) {
  for (at++; at < s.n && continues(s.p[at]);) at++;
  return at;
}

// The offset after n characters, or after all if there are fewer.
GQE_FN i64 skip_chars(Str s, i64 n) {
  if (n >= s.n) return s.n;
  if (n > 0 && is_ascii(Str{s.p, n + 1})) return n;
  i64 at = 0;
  for (; n > 0 && at < s.n; n--) at = next_char(s, at);
  return at;
}

GQE_FN Str rest(Str s, i64 at) { return Str{s.p + at, s.n - at}; }

GQE_FN Str slice(Str s, i64 skip, i64 keep) {
  s = rest(s, skip_chars(s, skip));
  return Str{s.p, skip_chars(s, keep)};
}

struct Rune {
  i32 code, size;
};

GQE_FN i32 rune_size(i32 code) { return 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000); }
GQE_FN bool is_rune(i64 code) { return code >= 0 && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF); }

// The character at an offset within s. As in Go, a byte that starts none is U+FFFD.
GQE_FN Rune decode(Str s, i64 at) {
  const i32 lead = s.p[at], size = 2 + (lead >= 0xE0) + (lead >= 0xF0);
  if (lead < 0x80) return {lead, 1};
  bool valid = lead >= 0xC0 && lead < 0xF8 && at + size <= s.n;
  i32 code = lead & 0x7F >> size;
  for (i32 i = 1; valid && i < size; i++) {
    valid = continues(s.p[at + i]);
    code = code << 6 | (s.p[at + i] & 63);
  }
  return valid && is_rune(code) && rune_size(code) == size ? Rune{code, size} : Rune{0xFFFD, 1};
}

// Writes a character, and gives the place after it.
GQE_FN u8* encode(u8* out, i32 code) {
  const i32 size = rune_size(code);
  for (i32 i = size - 1; i > 0; i--, code >>= 6) out[i] = (u8)(0x80 | (code & 63));
  out[0] = (u8)(size == 1 ? code : 0xFF00 >> size | code);
  return out + size;
}

GQE_FN i64 first_code_point(Str s, i64 if_empty) { return s.n ? decode(s, 0).code : if_empty; }

}  // namespace gqe
