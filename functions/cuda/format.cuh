// Exact numbers as text. This and the other format headers are the twin of the Go package spell.
// Needs: copy.cuh

namespace gqe {

// A value's text, while it is written.
struct Spelling {
  u8 bytes[80];
  i32 size = 0;

  __device__ void put(char c) { bytes[size++] = (u8)c; }
  __device__ void put(const char* word) {
    while (*word) put(*word++);
  }

  // At least width digits.
  __device__ void digits(u64 v, i32 width) {
    i32 count = 1;
    for (u64 left = v; left >= 10; left /= 10) count++;
    count = max(count, width);
    for (i32 i = count - 1; i >= 0; i--, v /= 10) bytes[size + i] = (u8)('0' + v % 10);
    size += count;
  }

  // Puts a point before the last `places` bytes.
  __device__ void point(i32 places) {
    for (i32 i = size; i > size - places; i--) bytes[i] = bytes[i - 1];
    bytes[size++ - places] = '.';
  }

  __device__ Str keep(const Call& call) const {
    return build(call, size, [&](u8* out) { append(out, Str{bytes, size}); });
  }
};

GQE_COLD Str format_padded(const Call& call, i64 v, i64 width) {
  Spelling text;
  if (v < 0) text.put('-');
  text.digits(v < 0 ? -(u64)v : (u64)v, v < 0 ? 1 : (i32)width);
  return text.keep(call);
}

template <class Signed, class Unsigned>
GQE_COLD Str format_exact(const Call& call, Signed v, i64 precision, i64 scale) {
  constexpr u64 TEN_TO_19 = 10000000000000000000ull;
  Spelling text;
  if (v < 0) text.put('-');
  const Unsigned size = v < 0 ? -(Unsigned)v : (Unsigned)v;
  const i32 width = (i32)scale + (precision > scale);
  if (size < TEN_TO_19 && width <= 19) {
    text.digits((u64)size, width);
  } else {
    const u64 high = (u64)(size / TEN_TO_19);
    text.digits(high, width - 19);
    text.digits((u64)size - high * TEN_TO_19, 19);
  }
  if (scale > 0) text.point((i32)scale);
  return text.keep(call);
}

}  // namespace gqe
