// How alike two strings are, byte by byte.
// Needs: draft.cuh

namespace gqe {

GQE_COLD i64 levenshtein(const Call& call, Str a, Str b) {
  const Str across = a.n < b.n ? a : b, down = a.n < b.n ? b : a;
  Scratch scratch;
  u32* row = scratch.take(call, across.n + 1);
  if (!row) return 0;
  for (i64 j = 0; j <= across.n; j++) row[j] = (u32)j;
  for (i64 i = 0; i < down.n; i++) {
    u32 diagonal = row[0]++;
    for (i64 j = 0; j < across.n; j++) {
      const u32 above = row[j + 1];
      row[j + 1] = (u32)min(min((i64)above, (i64)row[j]) + 1, (i64)diagonal + (down.p[i] != across.p[j]));
      diagonal = above;
    }
  }
  return row[across.n];
}

GQE_FN i64 hamming(const Call& call, Str a, Str b) {
  if (a.n != b.n || a.n == 0) return call.fail(), 0;
  i64 count = 0;
  for (i64 i = 0; i < a.n; i++) count += a.p[i] != b.p[i];
  return count;
}

GQE_COLD double jaccard(const Call& call, Str a, Str b) {
  if (a.n == 0 || b.n == 0) return call.fail(), 0;
  u64 in_a[4] = {}, in_b[4] = {};
  for (i64 i = 0; i < a.n; i++) in_a[a.p[i] / 64] |= 1ull << a.p[i] % 64;
  for (i64 i = 0; i < b.n; i++) in_b[b.p[i] / 64] |= 1ull << b.p[i] % 64;
  i32 both = 0, either = 0;
  for (i32 i = 0; i < 4; i++) both += __popcll(in_a[i] & in_b[i]), either += __popcll(in_a[i] | in_b[i]);
  return (double)both / either;
}

GQE_COLD double jaro(const Call& call, Str a, Str b) {
  Scratch scratch;
  const i64 words = (a.n + b.n) / 32 + 1, reach = max(max(a.n, b.n) / 2 - 1, 0ll);
  u32* paired = scratch.take(call, words);  // a bit for each byte of a, and then of b
  if (!paired) return 0;
  for (i64 i = 0; i < words; i++) paired[i] = 0;
  auto is_paired = [&](i64 i) { return paired[i / 32] >> i % 32 & 1; };
  i64 pairs = 0, swapped = 0;
  for (i64 j = 0; j < b.n; j++) {
    for (i64 i = max(j - reach, 0ll); i < a.n && i <= j + reach; i++) {
      if (a.p[i] != b.p[j] || is_paired(i)) continue;
      paired[i / 32] |= 1u << i % 32, paired[(a.n + j) / 32] |= 1u << (a.n + j) % 32, pairs++;
      break;
    }
  }
  if (pairs == 0) return 0;
  for (i64 i = 0, j = 0; j < b.n; j++) {
    if (!is_paired(a.n + j)) continue;
    while (!is_paired(i)) i++;
    swapped += a.p[i++] != b.p[j];
  }
  return ((double)pairs / a.n + (double)pairs / b.n + (double)(pairs - swapped / 2) / pairs) / 3;
}

GQE_FN i64 shared_prefix(Str a, Str b) {
  i64 n = 0;
  while (n < 4 && n < a.n && n < b.n && a.p[n] == b.p[n]) n++;
  return n;
}

}  // namespace gqe
