// Snappy and LZ4, a warp to a page. Both are a chain of literals and copies. The warp finds the next several, at most one to a
// lane, and then makes their output 32 bytes at a time.

namespace gqe {

constexpr u32 LONG_LITERAL = 256;

// A literal at an offset in the input, if back is 0, or else a copy from so far back. A lane with none has no length.
struct Token {
  u32 length, back, from;
};

// No load waits for a store here, so several are under way at once.
GQE_FN void copy_literal(const u8* __restrict__ in, u8* __restrict__ out, u32 length) {
#pragma unroll 8
  for (u32 i = lane(); i < length; i += 32) out[i] = in[i];
  __syncwarp();
}

// Adds the lanes' tokens to out, which has done bytes of size, or is false.
GQE_FN bool play(Token t, const u8* in, u8* out, u32& done, u32 size) {
  const u32 end = running_sum(t.length), total = __shfl_sync(ALL_LANES, end, 31), start = end - t.length;
  if (__any_sync(ALL_LANES, end < t.length || end > size - done || t.back > done + start)) return false;
  for (u32 base = 0; base < total; base += 32) {
    const u32 at = base + lane();
    u32 owner = 0;
#pragma unroll
    for (u32 step = 16; step; step /= 2) owner += __shfl_sync(ALL_LANES, end, owner + step - 1) <= at ? step : 0;
    const u32 back = __shfl_sync(ALL_LANES, t.back, owner), shift = __shfl_sync(ALL_LANES, t.from - start, owner);
    if (total - base >= LONG_LITERAL) {
      const u32 rest = __shfl_sync(ALL_LANES, t.back ? 0 : end, __shfl_sync(ALL_LANES, owner, 0));
      if (rest >= base + LONG_LITERAL) {
        copy_literal(in + (u32)(base + __shfl_sync(ALL_LANES, shift, 0)), out + done + base, rest - base);
        base = rest - 32;
        continue;
      }
    }
    // A byte, or 256 and the lane that will have it. Following those halves every chain in each turn.
    u32 byte = at >= total ? 0 : !back ? in[at + shift] : back > lane() ? out[done + at - back] : 256 + lane() - back;
    while (__any_sync(ALL_LANES, byte >= 256)) {
      const u32 earlier = __shfl_sync(ALL_LANES, byte, byte & 31);
      if (byte >= 256) byte = earlier;
    }
    if (at < total) out[done + at] = (u8)byte;
    __syncwarp();
  }
  done += total;
  return true;
}

struct Snappy {
  const u8* in;
  u32 size;

  // Where the tokens begin, or 0 unless the output is said to have so many bytes.
  __device__ u32 start(u32 expanded) const {
    u32 at = 0;
    u64 said = 0;
    for (u32 shift = 0, byte = 128; byte & 128; shift += 7) {
      if (at >= size || shift > 28) return 0;
      byte = in[at++];
      said |= (u64)(byte & 127) << shift;
    }
    return said == expanded ? at : 0;
  }

  // Also gives the bytes that it takes. A copy from 0 bytes back is said to take more than are left.
  __device__ Token token(u32 at, u32& bytes) const {
    const u32 left = at < size ? size - at : 0;
    const u64 word = left ? load8(in + at) : 0;
    const u32 tag = (u32)word & 255, kind = tag & 3, more = kind ? kind + (kind == 3) : tag >= 240 ? (tag >> 2) - 59 : 0;
    const u32 number = more < 4 ? (u32)(word >> 8) & ((1u << 8 * more) - 1) : (u32)(word >> 8);
    Token t{(tag >> 2) + 1, kind ? number : 0, at + 1 + more};
    if (kind == 1) t.length = (tag >> 2 & 7) + 4, t.back |= tag >> 5 << 8;
    if (!kind && more) t.length = min(number, left) + 1;
    bytes = 1 + more + (!kind ? t.length : t.back ? 0 : left);
    return t;
  }

  __device__ Link link(u64 at) const {
    u32 bytes;
    const u32 length = token((u32)at, bytes).length;
    return Link{bytes, length};
  }

  // A walk from any byte soon falls in with the tokens, unless it takes one for a long literal.
  __device__ u64 guess(u64 low, u64) const {
    u64 at = low - min(low, (u64)1024);
    while (at < low) {
      const u64 bytes = link(at).bytes;
      at += bytes > 64 ? 1 : bytes;
    }
    return at;
  }
};

// The reference encoder compresses each piece of so many bytes on its own, though the format does not promise it.
constexpr u32 SNAPPY_PIECE = 1 << 16;

// Finds where each piece begins, for every stride-th word of starts. It is false if they depend on each other, or are damaged.
GQE_FN bool cut_snappy(Snappy s, u32 size, u64* starts, u32 stride) {
  const u32 start = s.start(size);
  if (!start) return false;
  const Stretch own = share_chain(s, start, s.size);
  if (own.total != size || __shfl_sync(ALL_LANES, own.to, 31) != s.size) return false;
  bool apart = true;
  for (u32 at = (u32)own.from, done = (u32)own.before, bytes; at < own.to && apart; at += bytes) {
    const Token t = s.token(at, bytes);
    const u32 within = done % SNAPPY_PIECE;
    if (!within) starts[done / SNAPPY_PIECE * stride] = at;
    apart = t.back <= within && t.length <= SNAPPY_PIECE - within, done += t.length;
  }
  return !__any_sync(ALL_LANES, !apart);
}

// Each lane reads a token as if one began at its own byte. Those that really do are the ones that the first leads to.
GQE_FN bool expand_snappy(Snappy s, u32 at, u8* out, u32 size) {
  u32 done = 0;
  while (at < s.size) {
    const u32 left = s.size - at > lane() ? s.size - at - lane() : 0;
    u32 bytes;
    const Token t = s.token(at + lane(), bytes);
    u32 reached = 1u << lane(), next = lane() + bytes;
#pragma unroll
    for (u32 turn = 0; turn < 4; turn++) {  // a token has at least two bytes
      const u32 beyond = __shfl_sync(ALL_LANES, reached, next & 31), after = __shfl_sync(ALL_LANES, next, next & 31);
      if (next < 32) reached |= beyond, next = after;
    }
    const bool real = (__shfl_sync(ALL_LANES, reached, 0) >> lane() & 1) && left;
    if (__any_sync(ALL_LANES, real && bytes > left)) return false;
    if (!play(real ? t : Token{0, 0, 0}, s.in, out, done, size)) return false;
    at += __shfl_sync(ALL_LANES, next, 0);
  }
  return done == size;
}

// One of LZ4's lengths, which goes on in further bytes from 15. It is more than any page if the input ends first.
GQE_FN u32 lz4_length(u32 length, const u8* in, u32& at, u32 in_size) {
  for (u32 more = length == 15 ? 255 : 0; more == 255; length += more) {
    if (at >= in_size || length >> 31) return 1u << 31;
    more = in[at++];
  }
  return length;
}

GQE_FN bool expand_lz4(const u8* in, u32 in_size, u8* out, u32 size) {
  u32 at = 0, done = 0;
  while (at < in_size) {
    Token own{0, 0, 0};
    for (u32 pair = 0; pair < 16 && at < in_size; pair++) {
      const u32 head = in[at++], literal = lz4_length(head >> 4, in, at, in_size);
      if (literal > in_size - at) return false;
      if (lane() == 2 * pair) own = Token{literal, 0, at};
      if ((at += literal) == in_size) {
        if (head & 15) return false;
        break;
      }
      if (in_size - at < 2) return false;
      const u32 back = in[at] | in[at + 1] << 8;
      at += 2;
      const u32 length = lz4_length(head & 15, in, at, in_size);
      if (!back || length >> 31) return false;
      if (lane() == 2 * pair + 1) own = Token{length + 4, back, 0};
    }
    if (!play(own, in, out, done, size)) return false;
  }
  return done == size;
}

}  // namespace gqe
