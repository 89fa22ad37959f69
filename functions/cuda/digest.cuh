// MD5, SHA-1, SHA-256 and DuckDB's hash. digest_table.cuh is worked out in Go from the constants' definitions.
// Needs: draft.cuh digest_table.cuh

namespace gqe {

GQE_FN u32 rotated(u32 v, u32 left) { return v << left | v >> (32 - left); }

// Gives mix each block of a message and its padding, as 16 words. The digest is then the first words of the state.
template <class Mix>
GQE_FN Str digest(const Call& call, Str s, bool big_endian, u32* state, i32 words, Mix mix) {
  const i64 padded = (s.n + 72) / 64 * 64;
  const u32 flip = big_endian ? 3 : 0;
  for (i64 at = 0; at < padded; at += 64) {
    u32 block[16] = {};
    for (i32 i = 0; i < 64 && at + i <= s.n; i++) block[i / 4] |= (u32)(at + i < s.n ? s.p[at + i] : 0x80) << 8 * (i % 4 ^ flip);
    if (at + 64 == padded) block[14 + big_endian] = (u32)(s.n << 3), block[15 - big_endian] = (u32)(s.n >> 29);
    u32 v[8];
    for (i32 i = 0; i < words; i++) v[i] = state[i];
    mix(v, block);
    for (i32 i = 0; i < words; i++) state[i] += v[i];
  }
  return build(call, 8 * words, [&](u8* out) {
    Writer w{out, 0};
    for (i32 i = 0; i < 4 * words; i++) w.hex((u8)(state[i / 4] >> 8 * (i % 4 ^ flip)), 'a');
  });
}

GQE_COLD Str md5(const Call& call, Str s) {
  u32 state[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476};
  return digest(call, s, false, state, 4, [](u32* v, u32* block) {
    for (u32 i = 0; i < 64; i++) {
      const u32 round = i / 16, b = v[1], c = v[2], d = v[3];
      const u32 f = round == 0 ? (b & c) | (~b & d) : round == 1 ? (d & b) | (~d & c) : round == 2 ? b ^ c ^ d : c ^ (b | ~d);
      const u32 word = round == 0 ? i : round == 1 ? 5 * i + 1 : round == 2 ? 3 * i + 5 : 7 * i;
      const u32 shifts = round == 0 ? 0x16110C07 : round == 1 ? 0x140E0905 : round == 2 ? 0x17100B04 : 0x150F0A06;
      v[1] = b + rotated(v[0] + f + MD5_SINES[i] + block[word % 16], shifts >> i % 4 * 8 & 31);
      v[0] = d, v[3] = c, v[2] = b;
    }
  });
}

GQE_COLD Str sha1(const Call& call, Str s) {
  u32 state[] = {0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0};
  return digest(call, s, true, state, 5, [](u32* v, u32* w) {
    for (u32 i = 0; i < 80; i++) {
      if (i >= 16) w[i % 16] = rotated(w[(i - 3) % 16] ^ w[(i - 8) % 16] ^ w[(i - 14) % 16] ^ w[i % 16], 1);
      const u32 b = v[1], c = v[2], d = v[3];
      const u32 f = i < 20   ? ((b & c) | (~b & d)) + 0x5A827999
                    : i < 40 ? (b ^ c ^ d) + 0x6ED9EBA1
                    : i < 60 ? ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDC
                             : (b ^ c ^ d) + 0xCA62C1D6;
      const u32 first = rotated(v[0], 5) + f + v[4] + w[i % 16];
      v[4] = d, v[3] = c, v[2] = rotated(b, 30), v[1] = v[0], v[0] = first;
    }
  });
}

GQE_COLD Str sha256(const Call& call, Str s) {
  u32 state[] = {0x6A09E667, 0xBB67AE85, 0x3C6EF372, 0xA54FF53A, 0x510E527F, 0x9B05688C, 0x1F83D9AB, 0x5BE0CD19};
  return digest(call, s, true, state, 8, [](u32* v, u32* w) {
    for (u32 i = 0; i < 64; i++) {
      if (i >= 16) {
        const u32 x = w[(i - 15) % 16], y = w[(i - 2) % 16];
        w[i % 16] += (rotated(x, 25) ^ rotated(x, 14) ^ x >> 3) + w[(i - 7) % 16] + (rotated(y, 15) ^ rotated(y, 13) ^ y >> 10);
      }
      const u32 a = v[0], e = v[4];
      const u32 t = v[7] + (rotated(e, 26) ^ rotated(e, 21) ^ rotated(e, 7)) + ((e & v[5]) ^ (~e & v[6])) + SHA256_ROOTS[i] + w[i % 16];
      const u32 u = (rotated(a, 30) ^ rotated(a, 19) ^ rotated(a, 10)) + ((a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]));
      for (i32 j = 7; j > 0; j--) v[j] = v[j - 1];
      v[4] += t, v[0] = t + u;
    }
  });
}

constexpr u64 HASH_FACTOR = 0xD6E8FEB86659FD93ull;

GQE_FN u64 stirred(u64 x) { return (x ^ x >> 32) * HASH_FACTOR; }
GQE_FN i64 scrambled(u64 x) { return x = stirred(stirred(x)), (i64)(x ^ x >> 32); }

GQE_FN i64 hash_integer(i128 v, i64 bits) {
  return bits > 64 ? scrambled((u64)v) ^ scrambled((u64)(v >> 64)) : scrambled(bits == 64 ? (u64)v : (u32)v);
}

GQE_FN i64 hash_float(double v, i64 bits) {
  if (v != v) return scrambled(bits == 32 ? 0x7FC00000 : 0x7FF8ull << 48);
  return v == 0 ? 0 : scrambled(bits == 32 ? __float_as_uint((float)v) : (u64)__double_as_longlong(v));
}

GQE_FN i64 hash_bytes(Str s) {
  u64 h = 0xE17A1465 ^ (u64)s.n * 0xC6A4A7935BD1E995ull;
  for (i64 at = 0; at < s.n; at += 8) h = (h ^ load_upto8(s.p + at, s.n - at)) * HASH_FACTOR;
  return scrambled(h);
}

GQE_FN i64 hash_pair(i64 a, i64 b) { return (i64)stirred(a) ^ b; }

GQE_FN i64 digest_half(Str hex, i64 half) {
  u64 v = 0;
  for (i64 at = 16 * half + 14; at >= 16 * half; at -= 2) v = v << 8 | (u8)unhex(hex, at, 2);
  return (i64)v;
}

}  // namespace gqe
