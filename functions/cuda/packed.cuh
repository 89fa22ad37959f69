// Builds and reads lists, structs and maps. Package functions/packed describes their bytes.
// Needs: copy.cuh

namespace gqe {
namespace packed {

enum : u8 { CLOSE = 0, OPEN = 1, TEXT = 2, ZERO = 0x40, FLOAT = 0x60, FAILED = 0xfe, NIL = 0xff, ESCAPE = 1 };
constexpr i64 FLOAT_SIZE = 9;

GQE_FN i64 bytes_in(u64 v) { return v ? (71 - __clzll((i64)v)) / 8 : 0; }

GQE_FN i64 wide_size(i128 v) {
  const u128 digits = (u128)(v < 0 ? ~v : v);
  return digits >> 64 ? 9 + bytes_in((u64)(digits >> 64)) : 1 + bytes_in((u64)digits);
}

GQE_FN i64 int_size(i64 v) { return 1 + bytes_in((u64)(v < 0 ? ~v : v)); }

GQE_FN i64 text_size(Str s) {
  i64 size = 2 + s.n;
  for (i64 i = 0; i < s.n; i++) size += s.p[i] <= ESCAPE;
  return size;
}

// Each append gives the place after what it wrote.
template <class T>
GQE_FN u8* append_digits(u8* out, T v, i64 n) {
  *out = (u8)(v < 0 ? ZERO - 1 - n : ZERO + n);
  for (i64 i = n; i > 0; i--, v >>= 8) out[i] = (u8)v;
  return out + 1 + n;
}

GQE_FN u8* append_int(u8* out, i64 v) { return append_digits(out, v, int_size(v) - 1); }
GQE_FN u8* append_wide(u8* out, i128 v) { return append_digits(out, v, wide_size(v) - 1); }

GQE_FN u8* append_float(u8* out, double v) {
  u64 key = (u64)__double_as_longlong(v);
  key = v != v ? 0xfff8ull << 48 : v < 0 ? ~key : key | 1ull << 63;
  *out = FLOAT;
  for (int i = 8; i > 0; i--, key >>= 8) out[i] = (u8)key;
  return out + FLOAT_SIZE;
}

GQE_FN u8* append_text(u8* out, Str s) {
  *out++ = TEXT;
  for (i64 i = 0; i < s.n; i++) {
    u8 c = s.p[i];
    if (c <= ESCAPE) *out++ = ESCAPE, c++;
    *out++ = c;
  }
  *out++ = CLOSE;
  return out;
}

GQE_FN u8* append_nested(u8* out, Str value) {
  *out = OPEN;
  out = append(out + 1, value);
  *out = CLOSE;
  return out + 1;
}

// The size of what s starts with: OPEN, CLOSE, or an element that is not nested. s is not empty.
GQE_FN i64 token_size(Str s) {
  const u8 tag = s.p[0];
  i64 size = 1;
  if (tag == TEXT) {
    while (size < s.n && s.p[size++] != CLOSE) {
    }
    return size;
  }
  const i64 digits = tag < ZERO ? ZERO - 1 - tag : tag - ZERO;
  size = tag == FLOAT ? FLOAT_SIZE : digits > 16 ? 1 : 1 + digits;
  return size < s.n ? size : s.n;
}

// Cuts the first element from s. It is empty if s is.
GQE_FN Str next(Str& s) {
  i64 end = 0;
  for (i64 depth = 0; end < s.n;) {
    depth += (s.p[end] == OPEN) - (s.p[end] == CLOSE);
    end += token_size(Str{s.p + end, s.n - end});
    if (depth <= 0) break;
  }
  const Str element{s.p, end};
  s = Str{s.p + end, s.n - end};
  return element;
}

GQE_COLD i64 count(Str s) {
  i64 n = 0;
  for (; s.n; n++) next(s);
  return n;
}

GQE_FN Str skip(Str s, i64 n) {
  for (; n > 0 && s.n; n--) next(s);
  return s;
}

GQE_FN bool is_null(Str element) { return element.n == 0 || element.p[0] == NIL; }

GQE_FN bool is_true(Str element) { return element.n == 2 && element.p[0] == ZERO + 1 && element.p[1] == 1; }

GQE_FN bool has_null(Str list) {
  while (list.n) {
    if (is_null(next(list))) return true;
  }
  return false;
}

GQE_FN Str fail(const Call& call) {
  call.fail();
  return Str{};
}

template <class Unsigned>
GQE_FN Unsigned digits_of(Str element) {
  Unsigned v = element.n && element.p[0] < ZERO ? ~(Unsigned)0 : 0;
  for (i64 i = 1; i < element.n && i <= 16; i++) v = v << 8 | element.p[i];
  return v;
}

GQE_FN i64 int_of(Str element) { return (i64)digits_of<u64>(element); }
GQE_FN i128 wide_of(Str element) { return (i128)digits_of<u128>(element); }

GQE_FN double float_of(Str element) {
  if (element.n != FLOAT_SIZE) return 0;
  const u64 key = digits_of<u64>(element);
  return __longlong_as_double((i64)(key >> 63 ? key ^ 1ull << 63 : ~key));
}

// The list, struct or map that an element holds. Of text it is the bytes, still escaped.
GQE_FN Str inside(Str element) { return element.n < 2 ? Str{} : Str{element.p + 1, element.n - 2}; }

// Part of the element, unless the text has a byte below 2.
GQE_FN Str text_of(const Call& call, Str element) {
  const Str s = inside(element);
  i64 size = 0;
  for (i64 i = 0; i < s.n; size++) i += 1 + (s.p[i] == ESCAPE);
  if (size == s.n) return s;
  return build(call, size, [&](u8* out) {
    for (i64 i = 0; i < s.n; i++) *out++ = s.p[i] == ESCAPE && i + 1 < s.n ? s.p[++i] - 1 : s.p[i];
  });
}

// Writes a value in two passes, of which the first only adds up the size. What would pass the end is dropped: the second
// may differ once the arena is full, and the rows then run again.
struct Writer {
  u8* out;
  i64 size, room;

  // The place for n more bytes, or null.
  __device__ u8* grow(i64 n) { return (size += n) <= room && out ? out + size - n : nullptr; }

  __device__ void byte(u8 c) {
    if (u8* at = grow(1)) *at = c;
  }
  __device__ void bytes(Str s) {
    if (u8* at = grow(s.n)) append(at, s);
  }
  // A missing element is written as NULL.
  __device__ void element(Str s) { s.n ? bytes(s) : byte(NIL); }
  __device__ void nested(Str value) {
    if (u8* at = grow(value.n + 2)) append_nested(at, value);
  }
  __device__ void put(bool v) { put((i64)v); }
  __device__ void put(i64 v) {
    if (u8* at = grow(int_size(v))) append_int(at, v);
  }
  __device__ void put(i128 v) {
    if (u8* at = grow(wide_size(v))) append_wide(at, v);
  }
  __device__ void put(double v) {
    if (u8* at = grow(FLOAT_SIZE)) append_float(at, v);
  }
  __device__ void put(Str v) {
    if (u8* at = grow(text_size(v))) append_text(at, v);
  }
};

// A new value. fill takes a Writer&, runs twice, and must write the same each time.
template <class Fill>
GQE_FN Str write(const Call& call, Fill fill) {
  // One loop, so that fill is compiled once.
  for (Writer w{nullptr, 0, 0};; w.room = w.size, w.size = 0) {
    fill(w);
    if (w.out) return Str{w.out, w.size == w.room ? w.size : 0};
    if (!w.size || !(w.out = call.alloc(w.size))) return Str{};
  }
}

// A new value, with what change writes for each element of a list.
template <class Change>
GQE_FN Str rewrite(const Call& call, Str list, Change change) {
  return write(call, [&](Writer& w) {
    for (Str left = list; left.n;) change(w, next(left));
  });
}

template <class T>
GQE_FN Str pack(const Call& call, T v) {
  return write(call, [&](Writer& w) { w.put(v); });
}

GQE_FN Str pack_nested(const Call& call, Str value) {
  return build(call, value.n + 2, [&](u8* out) { append_nested(out, value); });
}

}  // namespace packed
}  // namespace gqe
