// Checking JSON. This and the other json headers are the twin of the Go package jsontext, which describes them.
// Needs: draft.cuh

namespace gqe {
namespace json {

constexpr i32 DEEPEST = 1024;

GQE_FN u8 peek(Str s, i64 at) { return at < s.n ? s.p[at] : 0; }
GQE_FN bool digit_at(Str s, i64 at) { return (u8)(peek(s, at) - '0') < 10; }
GQE_FN bool is_space(u8 c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

GQE_FN i64 skip_space(Str s, i64 at) {
  while (is_space(peek(s, at))) at++;
  return min(at, s.n);
}

GQE_FN i64 skip_digits(Str s, i64 at) {
  while (digit_at(s, at)) at++;
  return at;
}

// The offset after a word, if it is at an offset; otherwise -1. Its letters match in either case if fold is 0x20.
GQE_COLD i64 after(Str s, i64 at, const char* word, u8 fold = 0) {
  while (*word) {
    if ((peek(s, at++) | fold) != *word++) return -1;
  }
  return at;
}

GQE_FN u8 escaped(i32 i) { return "\"\\\b\f\n\r\t/"[i]; }
GQE_FN u8 escape(i32 i) { return "\"\\bfnrt/"[i]; }

GQE_COLD Rune unescape(Str s, i64 at) {
  for (i32 i = 0; i < 8; i++) {
    if (peek(s, at + 1) == escape(i)) return {escaped(i), 2};
  }
  const i32 high = unhex(s, at + 2, 4);
  if (peek(s, at + 1) != 'u' || high < 0) return {-1, 1};
  if (high >> 11 != 0x1B) return {high, 6};
  const i32 low = unhex(s, at + 8, 4);
  if (high >= 0xDC00 || after(s, at + 6, "\\u") < 0 || low >> 10 != 0x37) return {-1, 1};
  return {0x10000 + ((high & 0x3FF) << 10 | (low & 0x3FF)), 12};
}

GQE_COLD i64 check_string(Str s, i64 at) {
  if (peek(s, at) != '"') return -1;
  for (at++; peek(s, at) >= ' '; at++) {
    if (s.p[at] == '"') return at + 1;
    if (s.p[at] != '\\') continue;
    const Rune r = unescape(s, at);
    if (r.code < 0) break;
    at += r.size - 1;
  }
  return -1;
}

GQE_COLD i64 check_number(Str s, i64 start) {
  i64 at = skip_digits(s, start);
  bool ok = s.p[start] != '0' || at == start + 1;
  if (peek(s, at) == '.') ok &= digit_at(s, at + 1), at = skip_digits(s, at + 1);
  if ((peek(s, at) | 0x20) == 'e') {
    at += 1 + (peek(s, at + 1) == '+' || peek(s, at + 1) == '-');
    ok &= digit_at(s, at), at = skip_digits(s, at);
  }
  return ok ? at : -1;
}

GQE_FN i64 check_scalar(Str s, i64 at) {
  const u8 c = peek(s, at);
  if (c == '"') return check_string(s, at);
  if (c == 't' || c == 'f' || (c == 'n' && peek(s, at + 1) == 'u')) return after(s, at, c == 't' ? "true" : c == 'f' ? "false" : "null");
  at += c == '-';
  if (digit_at(s, at)) return check_number(s, at);
  return max(max(after(s, at, "infinity", 0x20), after(s, at, "inf", 0x20)), after(s, at, "nan", 0x20));
}

GQE_FN i64 check_key(Str s, i64 at) {
  if ((at = check_string(s, at)) < 0 || peek(s, at = skip_space(s, at)) != ':') return s.n;
  return skip_space(s, at + 1);
}

}  // namespace json

GQE_COLD bool json_valid(Str s) {
  using namespace json;
  u64 objects[DEEPEST / 64];
  i32 depth = 0;
  u8 closer = 0;
  for (i64 at = skip_space(s, 0);;) {
    if (depth > 0 && peek(s, at) == closer) {
      at++, depth--;
    } else {
      if (closer == '}') at = check_key(s, at);
      const u8 c = peek(s, at);
      if ((c | 0x20) == '{' && depth < DEEPEST) {
        const u64 bit = 1ull << depth % 64, outer = bit == 1 ? 0 : objects[depth / 64] & (bit - 1);
        objects[depth / 64] = c == '{' ? outer | bit : outer;
        at = skip_space(s, at + 1), depth++, closer = c + 2;
        continue;
      }
      if ((at = check_scalar(s, at)) < 0) return false;
    }
    at = skip_space(s, at);
    if (depth == 0) return at == s.n;
    closer = objects[(depth - 1) / 64] >> (depth - 1) % 64 & 1 ? '}' : ']';
    if (peek(s, at) == ',') {
      at = skip_space(s, at + 1);
    } else if (peek(s, at) != closer) {
      return false;
    }
  }
}

GQE_FN Str json_checked(const Call& call, Str s) {
  if (json_valid(s)) return s;
  call.fail();
  return Str{};
}

}  // namespace gqe
