// Strings whose size is not known beforehand, and room to work in. This is the twin of the Go package draft.
// Needs: copy.cuh utf8.cuh

namespace gqe {

// Only counts, while it has no room.
struct Writer {
  u8* room;
  i64 size;

  __device__ void byte(u8 b) {
    if (room) room[size] = b;
    size++;
  }
  __device__ __noinline__ void text(Str s) {
    if (room) append(room + size, s);
    size += s.n;
  }
  __device__ __noinline__ void text(const char* word) {
    while (*word) byte(*word++);
  }
  __device__ void rune(i32 code) {
    if (room) encode(room + size, code);
    size += rune_size(code);
  }
  __device__ void digit(u32 v, char ten = 'A') { byte(v < 10 ? '0' + v : ten + v - 10); }
  __device__ void hex(u8 b, char ten = 'A') { digit(b >> 4, ten), digit(b & 15, ten); }

  // At least width digits.
  __device__ __noinline__ void number(u64 v, i32 width = 1) {
    u64 unit = 1;
    for (; v / unit >= 10; width--) unit *= 10;
    for (; width > 1; width--) byte('0');
    for (; unit; unit /= 10) digit((u32)(v / unit % 10));
  }
};

// What write writes. It runs once to measure and once to fill, and fails the row by giving false.
template <class Write>
GQE_FN Str drafted(const Call& call, Write write) {
  Writer w{nullptr, 0};
#pragma unroll 1
  for (;;) {
    if (!write(w) || w.size > 2147483647) {
      call.fail();
      return Str{};
    }
    if (w.room || w.size == 0) return Str{w.room, w.size};
    if (!(w.room = call.alloc(w.size))) return Str{};
    w.size = 0;
  }
}

// Words for one row to work in. The driver sets local memory aside for every thread that the card can hold, outside any
// budget, so more than a little comes from the arena.
struct Scratch {
  u32 local[128];

  // Null if there is no room, and the rows then run again.
  __device__ u32* take(const Call& call, i64 words) {
    if (words <= 128) return local;
    u8* room = call.alloc(4 * words + 3);
    return room ? (u32*)(((u64)room + 3) & ~3ull) : nullptr;
  }
};

GQE_FN Str part(Str s, i64 start, i64 end) { return Str{s.p + start, end - start}; }

// The value of the count hexadecimal digits at an offset, or -1 if there are not so many.
GQE_FN i32 unhex(Str s, i64 at, i32 count) {
  i32 v = 0;
  for (; count > 0; count--, at++) {
    const u8 c = at < s.n ? s.p[at] : 0, digit = c - '0', letter = (c | 0x20) - 'a';
    if (digit > 9 && letter > 5) return -1;
    v = v << 4 | (digit > 9 ? letter + 10 : digit);
  }
  return v;
}

GQE_FN bool is_alphanumeric(u8 c) { return (u8)(c - '0') < 10 || (u8)((c | 0x20) - 'a') < 26; }

}  // namespace gqe
