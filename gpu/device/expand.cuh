// Snappy and LZ4, a warp to a page. Both are a serial chain of literals and copies. The warp reads 32 of those, a lane keeping
// each, and builds their output in shared memory: first those that need only earlier output, all at once, then the rest in order.

namespace gqe {

constexpr u32 PIECE = 64;  // the most bytes that one lane makes

// A literal, if back is 0, or else a copy from so far back.
struct Token {
  u32 length, back, from;
};

// Every lane has the same one. Each next is false for bytes that make no sense.
struct Tokens {
  const u8* in;
  u32 at, size;
  u32 match;  // LZ4's length after its literal, plus one, or 0

  __device__ bool literal(Token& t, u64 length) {
    t = Token{(u32)length, 0, at};
    if (length > size - at) return false;
    at += t.length;
    return true;
  }

  __device__ bool next_snappy(Token& t) {
    if (at >= size) return false;
    u64 word = load8(in + at);
    u32 tag = (u32)word & 255, kind = tag & 3, more = kind ? kind + (kind == 3) : (tag >> 2) >= 60 ? (tag >> 2) - 59 : 0;
    u32 number = (u32)(word >> 8 & ((1ull << 8 * more) - 1));
    if (more >= size - at) return false;
    at += 1 + more;
    if (!kind) return literal(t, (more ? (u64)number : tag >> 2) + 1);
    t = kind == 1 ? Token{(tag >> 2 & 7) + 4, (tag >> 5) << 8 | number, 0} : Token{(tag >> 2) + 1, number, 0};
    return t.back;
  }

  __device__ bool extend(u64& length) {
    for (u32 more = length == 15 ? 255 : 0; more == 255; length += more) {
      if (at >= size) return false;
      more = in[at++];
    }
    return length < 1u << 31;
  }

  __device__ bool next_lz4(Token& t) {
    if (at + (match != 0) >= size) return false;
    if (!match) {
      u64 length = in[at] >> 4;
      match = (in[at++] & 15) + 1;
      return extend(length) && literal(t, length);
    }
    u64 length = match - 1;
    u32 back = (u32)load8(in + at) & 0xffff;
    at += 2, match = 0;
    if (!back || !extend(length)) return false;
    t = Token{(u32)length + 4, back, 0};
    return true;
  }
};

// Fills out exactly, or is false. stage is the warp's own 32 pieces.
GQE_FN bool expand(bool lz4, const u8* in, u32 in_size, u8* out, u32 size, u8* stage) {
  Tokens tokens{in, 0, in_size, 0};
  if (!lz4) {
    u64 said = 0;
    for (u32 shift = 0, byte = 128; byte & 128; shift += 7) {
      if (tokens.at >= in_size || shift > 28) return false;
      byte = in[tokens.at++];
      said |= (u64)(byte & 127) << shift;
    }
    if (said != size) return false;
  }
  Token rest{};
  for (u32 done = 0; done < size;) {
    Token own{};
    u32 own_at = 0, made = 0;
    for (u32 count = 0; count < 32 && done + made < size;) {
      if (!rest.length) {
        if (!(lz4 ? tokens.next_lz4(rest) : tokens.next_snappy(rest))) return false;
        if (rest.length > size - done - made || rest.back > done + made) return false;
        if (!rest.length) continue;
      }
      if (!rest.back && rest.length > 4 * PIECE) break;
      u32 length = min(rest.length, PIECE);
      if (lane() == count++) own = Token{length, rest.back, rest.from}, own_at = made;
      made += length, rest.length -= length, rest.from += length;
    }
    if (!made) {  // a long literal
      for (u32 i = lane(); i < rest.length; i += 32) out[done + i] = in[rest.from + i];
      done += rest.length, rest.length = 0;
      __syncwarp();
      continue;
    }
    bool waits = own.back && own.back < own_at + own.length;
    const u8* from = own.back ? out + (done + own_at - own.back) : in + own.from;
    for (u32 i = 0; !waits && i < own.length; i += 8) {
      u64 word = load8(from + i);
      for (u32 k = i; k < i + 8 && k < own.length; k++, word >>= 8) stage[own_at + k] = (u8)word;
    }
    __syncwarp();
    for (u32 left = __ballot_sync(ALL_LANES, waits); left; left &= left - 1) {
      u32 back = __shfl_sync(ALL_LANES, own.back, __ffs(left) - 1), place = __shfl_sync(ALL_LANES, own_at << 8 | own.length, __ffs(left) - 1);
      for (u32 i = lane(), at = place >> 8; i < (place & 255); i += 32) {
        u32 ahead = at + (i < back ? i : i % back);
        stage[at + i] = ahead >= back ? stage[ahead - back] : out[done + ahead - back];
      }
      __syncwarp();
    }
    for (u32 i = lane(); i < made; i += 32) out[done + i] = stage[i];
    done += made;
    __syncwarp();
  }
  return lz4 || tokens.at == in_size;
}

}  // namespace gqe
