// Fixed kernels over whole columns: filling, gathering, prefix sums and packing strings.

using namespace gqe;

struct FillParams {
  u64* words;
  i64 count;
  u64 value;
};

extern "C" __global__ void __launch_bounds__(256) fill_words(const FillParams p) {
  for (i64 i = thread_number(); i < p.count; i += thread_count()) p.words[i] = p.value;
}

struct GatherParams {
  u64 from, to, width;
  const u32* order;
  i64 rows;
};

extern "C" __global__ void __launch_bounds__(256) gather(const GatherParams p) {
  for (i64 i = thread_number(); i < p.rows; i += thread_count()) {
    i64 row = p.order[i];
    switch (p.width) {
      case 1: ((u8*)p.to)[i] = fetch<u8>(p.from, row); break;
      case 2: ((u16*)p.to)[i] = fetch<u16>(p.from, row); break;
      case 4: ((u32*)p.to)[i] = fetch<u32>(p.from, row); break;
      case 8: ((u64*)p.to)[i] = fetch<u64>(p.from, row); break;
      default: ((i128*)p.to)[i] = fetch_wide(p.from, row);
    }
  }
}

// A prefix sum cuts its values into segments, one for each warp.
struct SumParams {
  i64* values;
  i64 count, segment;
  i64* totals;  // one for each segment; null if there is only one
};

extern "C" __global__ void __launch_bounds__(256) segment_totals(const SumParams p) {
  i64 warp = thread_number() / 32, first = warp * p.segment, total = 0;
  if (first >= p.count) return;
  for (i64 i = first + lane(); i < first + p.segment && i < p.count; i += 32) total += p.values[i];
  total = running_sum(total);
  if (lane() == 31) p.totals[warp] = total;
}

// Replaces each value by the sum of those before it. totals has already been through the same.
extern "C" __global__ void __launch_bounds__(256) prefix_sums(const SumParams p) {
  i64 warp = thread_number() / 32, first = warp * p.segment;
  if (first >= p.count) return;
  i64 before = p.totals ? p.totals[warp] : 0;
  for (i64 at = first; at < first + p.segment && at < p.count; at += 32) {
    i64 i = at + lane(), v = i < p.count ? p.values[i] : 0, upto = running_sum(v);
    if (i < p.count) p.values[i] = before + upto - v;
    before += __shfl_sync(ALL_LANES, upto, 31);
  }
}

struct PackParams {
  AnyColumn strings;
  i64 rows;
  i64* offsets;  // one more than rows
  u8* text;
  i64 team;  // threads for each string; a power of two up to BLOCK
};

extern "C" __global__ void __launch_bounds__(256) string_lengths(const PackParams p) {
  for (i64 row = thread_number(); row <= p.rows; row += thread_count()) {
    p.offsets[row] = row < p.rows && !p.strings.is_null(row) ? p.strings.string(row).n : 0;
  }
}

extern "C" __global__ void __launch_bounds__(256) copy_strings(const PackParams p) {
  for (i64 row = thread_number() / p.team; row < p.rows; row += thread_count() / p.team) {
    if (p.strings.is_null(row)) continue;
    Str s = p.strings.string(row);
    u8* to = p.text + p.offsets[row];
    for (i64 i = threadIdx.x & (p.team - 1); i < s.n; i += p.team) to[i] = s.p[i];
  }
}
