// Writing JSON, and the values in it.
// Needs: json_find.cuh pieces.cuh parse_float.cuh format_float.cuh

namespace gqe {
namespace json {

enum Form { MINIFIED, SCALAR, TEXT, TYPE_NAME, KEY };
// Which characters of a string stay escaped: none, those that JSON needs so, or those that a list does.
enum Escapes { BARE, FOR_JSON, FOR_LIST };

GQE_COLD void write_escaped(Writer& w, u8 c) {
  if (c >= ' ' && c != '"' && c != '\\') return w.byte(c);
  w.byte('\\');
  for (i32 i = 0; i < 7; i++) {
    if (c == escaped(i)) return w.byte(escape(i));
  }
  w.text("u00"), w.hex(c);
}

GQE_COLD void write_string(Writer& w, Str s, Escapes escapes) {
  for (i64 at = 0; at < s.n;) {
    if (s.p[at] != '\\') {
      w.byte(s.p[at++]);
      continue;
    }
    const Rune r = unescape(s, at);
    i32 code = max(r.code, 0);
    if (escapes == FOR_LIST && code <= packed::ESCAPE) w.byte(packed::ESCAPE), code++;
    escapes == FOR_JSON && code < 0x80 ? write_escaped(w, (u8)code) : w.rune(code);
    at += r.size;
  }
}

GQE_COLD void write_float(Writer& w, double v) {
  if (v == v && __double_as_longlong(v) < 0) w.byte('-');
  if (v == 0 || !isfinite(v)) return w.text(v == 0 ? "0.0" : v == v ? "Infinity" : "NaN");
  const Shortest s = shortest(fabs(v), 64);
  const bool plain = s.point > -6 && s.point <= 21;
  const i32 places = s.count - (plain ? s.point : 1);
  u64 unit = 1;
  for (i32 i = 0; i < min(places, 19); i++) unit *= 10;
  w.number(s.digits / unit);
  for (i32 i = places; i < 0; i++) w.byte('0');
  if (plain || places > 0) w.byte('.'), w.number(s.digits % unit, places);
  if (!plain) w.text(s.point > 0 ? "e" : "e-"), w.number(abs(s.point - 1));
}

GQE_FN void write_number(Writer& w, Str token) {
  const Str digits = rest(token, token.p[0] == '-');
  const i64 point = skip_digits(digits, 0);
  if (after(token, 0, "-0") == token.n) return w.byte('0');
  if (point == 0 || point == digits.n || check_number(digits, 0) != digits.n) return w.text(token);
  if (digits.n <= 16 && digits.p[point] == '.' && skip_digits(digits, point + 1) == digits.n && after(digits, 0, "0.000000") < 0) {
    while (token.p[token.n - 1] == '0' && token.p[token.n - 2] != '.') token.n--;
    return w.text(token);
  }
  const double size = nearest_float(read_numeral(scan(digits)), 64);
  isfinite(size) ? write_float(w, digits.n < token.n ? -size : size) : w.text(token);
}

GQE_COLD void write_value(Writer& w, Str v, i64 form, Escapes of_text) {
  if (form == TYPE_NAME) return w.text("\0       NULL\0   BOOLEAN\0UBIGINT\0BIGINT\0 DOUBLE\0 VARCHAR\0ARRAY\0  OBJECT" + 8 * kind_of(v));
  if (form == TEXT && peek(v, 0) == '"') return write_string(w, inside(v), of_text);
  for (i64 at = skip_space(v, 0); at < v.n;) {
    const Str token = part(v, at, token_end(v, at));
    at = skip_space(v, at + token.n);
    if (token.p[0] == '"') {
      w.byte('"'), write_string(w, inside(token), FOR_JSON), w.byte('"');
    } else if (token.p[0] == '-' || digit_at(token, 0)) {
      write_number(w, token);
    } else if (token.p[0] != ',' || (peek(v, at) | 0x20) != '}') {
      w.text(token);
    }
  }
}

}  // namespace json

GQE_FN bool json_has(Str v, i64 form) {
  using namespace json;
  const Kind kind = kind_of(v);
  return kind != ABSENT && (kind != NONE || form == MINIFIED || form == TYPE_NAME) && (kind < ARRAY || form != SCALAR);
}

GQE_COLD Str json_write(const Call& call, Str v, i64 form) {
  if (form == json::TEXT && json::peek(v, 0) == '"') {
    i64 at = 0;
    while (at < v.n && v.p[at] != '\\') at++;
    if (at == v.n) return json::inside(v);
  }
  return drafted(call, [&](Writer& w) { return json::write_value(w, v, form, json::BARE), true; });
}

GQE_COLD Str json_list(const Call& call, Str v, i64 form) {
  using namespace json;
  return drafted(call, [&](Writer& w) {
    for (Children c(v); peek(v, 0) == (form == KEY ? '{' : '[') && c.next();) {
      if (form != KEY && !json_has(c.child, form)) {
        put_null_piece(w);
        continue;
      }
      w.byte(packed::TEXT);
      write_value(w, form == KEY ? c.key : c.child, form == KEY ? TEXT : form, FOR_LIST);
      w.byte(packed::CLOSE);
    }
    return true;
  });
}

GQE_COLD Str json_quote(const Call& call, Str s) {
  return drafted(call, [&](Writer& w) {
    w.byte('"');
    for (i64 i = 0; i < s.n; i++) json::write_escaped(w, s.p[i]);
    return w.byte('"'), true;
  });
}

GQE_COLD Str json_join(const Call& call, Str list) {
  return drafted(call, [&](Writer& w) {
    for (Str left = list; left.n;) {
      if (w.size) w.byte(',');
      w.text(packed::inside(packed::next(left)));
    }
    return true;
  });
}

GQE_COLD Str json_float(const Call& call, double v) {
  return drafted(call, [&](Writer& w) { return json::write_float(w, v), true; });
}

}  // namespace gqe
