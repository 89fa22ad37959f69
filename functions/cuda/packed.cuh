// Builds and reads lists, structs and maps. Package functions/packed describes their bytes.
// Needs: copy.cuh

namespace gqe {
namespace packed {

enum : u8 { CLOSE = 0, OPEN = 1, TEXT = 2, ZERO = 0x40, FLOAT = 0x60, NIL = 0xff, ESCAPE = 1 };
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

GQE_FN i64 count(Str s) {
  i64 n = 0;
  for (; s.n; n++) next(s);
  return n;
}

GQE_FN Str skip(Str s, i64 n) {
  for (; n > 0 && s.n; n--) next(s);
  return s;
}

GQE_FN bool is_null(Str element) { return element.n == 0 || element.p[0] == NIL; }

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

// Writes a value in two passes: with a null out it only adds up the size.
struct Writer {
  u8* out;
  i64 size;

  __device__ void byte(u8 c) {
    if (out) out[size] = c;
    size++;
  }
  __device__ void bytes(Str s) {
    if (out) append(out + size, s);
    size += s.n;
  }
  __device__ void put(bool v) { put((i64)v); }
  __device__ void put(i64 v) { size = out ? append_int(out + size, v) - out : size + int_size(v); }
  __device__ void put(i128 v) { size = out ? append_wide(out + size, v) - out : size + wide_size(v); }
  __device__ void put(double v) { size = out ? append_float(out + size, v) - out : size + FLOAT_SIZE; }
  __device__ void put(Str v) { size = out ? append_text(out + size, v) - out : size + text_size(v); }
};

// A new value. fill takes a Writer&, runs twice, and must write the same each time.
template <class Fill>
GQE_FN Str write(const Call& call, Fill fill) {
  Writer w{nullptr, 0};
  i64 size = 0;
  // One loop, so that fill is compiled once.
#pragma unroll 1
  for (int pass = 0; pass < 2; pass++) {
    fill(w);
    if (pass) break;
    size = w.size;
    if (!size || !(w.out = call.alloc(size))) return Str{};
    w.size = 0;
  }
  return Str{w.out, size};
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
