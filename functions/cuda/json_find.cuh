// Finding values in JSON.
// Needs: json_valid.cuh

namespace gqe {
namespace json {

enum Kind { ABSENT, NONE, BOOL, UNSIGNED, SIGNED, FLOAT, STRING, ARRAY, OBJECT };
enum StepKind { INVALID, BY_NAME, BY_QUOTED, BY_INDEX, BY_POINTER, ALL_MEMBERS, ALL_ELEMENTS };
constexpr i64 BEYOND = 1ll << 40;

GQE_FN bool is_integer_up_to(Str v, const char* most, i64 size) {
  if (skip_digits(v, 0) < v.n || v.n > size) return false;
  for (i64 i = 0; v.n == size && i < size; i++) {
    if (v.p[i] != most[i]) return v.p[i] < most[i];
  }
  return true;
}

GQE_COLD Kind kind_of(Str v) {
  if (v.n == 0) return ABSENT;
  const u8 c = v.p[0];
  if (c == '"' || c == '[' || c == '{') return c == '"' ? STRING : c == '[' ? ARRAY : OBJECT;
  if (c == 't' || c == 'f') return BOOL;
  if (after(v, 0, "null") == v.n) return NONE;
  if (c == '-' && is_integer_up_to(rest(v, 1), "9223372036854775808", 19)) return SIGNED;
  return is_integer_up_to(v, "18446744073709551615", 20) ? UNSIGNED : FLOAT;
}

// The offset of the quote that closes the string at an offset, or else one at or past the end of s.
GQE_FN i64 closing_quote(Str s, i64 at) {
  for (at++; at < s.n && s.p[at] != '"';) at += 1 + (s.p[at] == '\\');
  return at;
}

GQE_FN i64 string_end(Str s, i64 at) { return min(closing_quote(s, at) + 1, s.n); }
GQE_FN Str inside(Str v) { return v.n < 2 ? Str{} : part(v, 1, v.n - 1); }

GQE_COLD i64 token_end(Str s, i64 at) {
  if (s.p[at] == '"') return string_end(s, at);
  i64 end = at;
  for (u8 c; is_alphanumeric(c = peek(s, end)) || c == '.' || c == '-' || c == '+';) end++;
  return max(end, at + 1);
}

GQE_FN i64 value_end(Str s, i64 at) {
  if ((peek(s, at) | 0x20) != '{') return at == s.n ? at : token_end(s, at);
  i64 depth = 0;
  do {
    const u8 c = s.p[at];
    at = c == '"' ? string_end(s, at) : at + 1;
    depth += ((c | 0x20) == '{') - ((c | 0x20) == '}');
  } while (depth > 0 && at < s.n);
  return at;
}

struct Children {
  Str v, key, child;
  i64 at;

  __device__ Children(Str value) : v(value), key(), child(), at(skip_space(value, 1)) {}

  __device__ __noinline__ bool next() {
    if (at >= v.n - 1 || (v.p[0] | 0x20) != '{') return false;
    if (v.p[0] == '{') key = part(v, at, string_end(v, at)), at = skip_space(v, skip_space(v, at + key.n) + 1);
    child = part(v, at, value_end(v, at));
    at = skip_space(v, skip_space(v, at + child.n) + 1);
    return true;
  }
};

struct Step {
  StepKind kind;
  Str name;
  i64 index;

  // Reads a byte of the name, without its escape.
  __device__ u8 take(i64& at) const {
    const u8 c = name.p[at++], next = peek(name, at);
    if (kind == BY_QUOTED && c == '\\' && (next == '"' || next == '\\')) return at++, next;
    if (kind == BY_POINTER && c == '~' && (next == '0' || next == '1')) return at++, next == '0' ? '~' : '/';
    return c;
  }

  __device__ bool names(Str key) const {
    i64 taken = 0;
    for (i64 at = 0; at < key.n;) {
      u8 bytes[4] = {key.p[at]}, *end = bytes + 1;
      const Rune r = bytes[0] == '\\' ? unescape(key, at) : Rune{0, 1};
      if (bytes[0] == '\\') end = encode(bytes, max(r.code, 0));
      for (u8* b = bytes; b < end; b++) {
        if (taken == name.n || take(taken) != *b) return false;
      }
      at += r.size;
    }
    return taken == name.n;
  }
};

GQE_FN i64 read_index(Str s, i64& at) {
  i64 index = 0;
  while (digit_at(s, at)) index = min(index * 10 + (s.p[at++] - '0'), BEYOND);
  return index;
}

// A wildcard is INVALID here.
GQE_FN Step next_step(Str path, i64& at) {
  if (path.p[0] != '/' && path.p[0] != '$') return at = path.n, Step{BY_NAME, path, 0};
  const u8 mark = path.p[at++], first = peek(path, at);
  const i64 start = at;
  if (path.p[0] == '/') {
    const i64 index = read_index(path, at), digits = at - start;
    while (at < path.n && path.p[at] != '/') at++;
    return {BY_POINTER, part(path, start, at), digits == 0 || digits < at - start || (digits > 1 && first == '0') ? -1 : index};
  }
  if (mark == '[') {
    if (after(path, at, "#]") > 0) return at += 2, Step{BY_INDEX, Str{}, BEYOND};
    at += after(path, at, "#-") > 0;
    const bool backward = peek(path, at) == '-', any = digit_at(path, at += backward);
    const i64 index = read_index(path, at);
    return {any && peek(path, at++) == ']' ? BY_INDEX : INVALID, Str{}, backward ? -index : index};
  }
  if (mark == '.' && first == '"') {
    at = closing_quote(path, at) + 1;
    return {at <= path.n && at > start + 2 ? BY_QUOTED : INVALID, part(path, start + 1, at - 1), 0};
  }
  while (at < path.n && path.p[at] != '.' && path.p[at] != '[') at++;
  return {mark == '.' && first != '*' && at > start ? BY_NAME : INVALID, part(path, start, at), 0};
}

}  // namespace json

GQE_FN i64 json_kind(Str v) { return json::kind_of(v); }

GQE_FN Str json_root(Str s) {
  while (s.n > 0 && json::is_space(s.p[s.n - 1])) s.n--;
  return rest(s, json::skip_space(s, 0));
}

GQE_FN i64 json_count(Str v) {
  i64 count = 0;
  for (json::Children c(v); c.next();) count++;
  return count;
}

GQE_COLD Str json_element(Str v, i64 index) {
  if (json::peek(v, 0) != '[') return Str{};
  if (index < 0) index += json_count(v);
  for (json::Children c(v); index >= 0 && c.next(); index--) {
    if (index == 0) return c.child;
  }
  return Str{};
}

namespace json {

GQE_COLD Str member(Str v, Step step) {
  for (Children c(v); peek(v, 0) == '{' && c.next();) {
    if (step.names(inside(c.key))) return c.child;
  }
  return Str{};
}

// Moves v from a document to the value at a path. It is false, and leaves no value, if the path is not valid.
GQE_COLD bool find(Str& v, Str path) {
  v = json_root(v);
  for (i64 at = peek(path, 0) == '$'; at < path.n;) {
    const Step step = next_step(path, at);
    if (step.kind == INVALID) return v = Str{}, false;
    const bool indexed = step.kind == BY_INDEX || (step.kind == BY_POINTER && step.index >= 0 && peek(v, 0) == '[');
    v = indexed ? json_element(v, step.index) : member(v, step);
  }
  return true;
}

}  // namespace json

GQE_FN Str json_member(Str v, Str name) { return json::member(v, {json::BY_NAME, name, 0}); }

GQE_FN Str json_find(Str document, Str path) { return json::find(document, path), document; }

GQE_FN Str json_checked_path(const Call& call, Str path) {
  Str nothing{};
  if (!json::find(nothing, path)) call.fail();
  return path;
}

GQE_COLD Str json_gather(const Call& call, Str array, Str path, i64 then) {
  using namespace json;
  return drafted(call, [&](Writer& w) {
    w.byte('[');
    for (Children element(array); element.next();) {
      const Str v = json_find(element.child, path);
      if (then == INVALID && v.n) w.text(v), w.byte(',');
      if (then == INVALID || peek(v, 0) != (then == ALL_MEMBERS ? '{' : '[')) continue;
      for (Children c(v); c.next();) w.text(c.child), w.byte(',');
    }
    w.byte(']');
    return true;
  });
}

}  // namespace gqe
