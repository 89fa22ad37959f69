// XXH64 with a seed of 0, which is the checksum of a Zstandard frame.

namespace gqe {

GQE_FN u64 rotated(u64 v, u32 by) { return v << by | v >> (64 - by); }

// The whole warp calls it, and each four lanes share the work.
GQE_COLD u64 xxhash64(const u8* p, u32 size) {
  constexpr u64 P1 = 0x9e3779b185ebca87, P2 = 0xc2b2ae3d27d4eb4f, P3 = 0x165667b19e3779f9, P4 = 0x85ebca77c2b2ae63, P5 = 0x27d4eb2f165667c5;
  const auto round = [](u64 sum, u64 word) { return rotated(sum + word * P2, 31) * P1; };
  const u32 stripe = lane() % 4;
  u64 h = P5, sum = stripe == 0 ? P1 + P2 : stripe == 1 ? P2 : stripe == 2 ? 0 : 0 - P1;
  u32 at = 0;
#pragma unroll 4
  for (; size - at >= 32; at += 32) sum = round(sum, load8(p + at + 8 * stripe));
  if (size >= 32) {
    u64 sums[4];
    for (u32 i = 0; i < 4; i++) sums[i] = __shfl_sync(ALL_LANES, sum, i);
    h = rotated(sums[0], 1) + rotated(sums[1], 7) + rotated(sums[2], 12) + rotated(sums[3], 18);
    for (u32 i = 0; i < 4; i++) h = (h ^ round(0, sums[i])) * P1 + P4;
  }
  for (h += size; size - at >= 8; at += 8) h = rotated(h ^ round(0, load8(p + at)), 27) * P1 + P4;
  if (size - at >= 4) h = rotated(h ^ (u32)load8(p + at) * P1, 23) * P2 + P3, at += 4;
  for (; at < size; at++) h = rotated(h ^ p[at] * P5, 11) * P1;
  h = (h ^ h >> 33) * P2;
  h = (h ^ h >> 29) * P3;
  return h ^ h >> 32;
}

}  // namespace gqe
