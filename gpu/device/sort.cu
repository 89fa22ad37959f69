// Stable sorts of row numbers: a radix sort for numbers, and a merge sort for strings and for few rows.

using namespace gqe;

struct SortKey {
  AnyColumn column;
  u64 least_low, least_high;  // integers are sorted as offsets from their least value, which leaves fewer digits
  u64 descending;
};

// A number as an unsigned integer in the same order.
GQE_FN u128 ordered_bits(const SortKey& key, i64 row) {
  const AnyColumn& c = key.column;
  if (c.storage == I128) return (u128)fetch_wide(c.data, row) - (u128)make128(key.least_low, key.least_high);
  if (c.storage < I128) return (u64)c.integer(row) - key.least_low;
  i64 bits = canonical_bits(c.real(row));
  return bits < 0 ? ~(u64)bits : (u64)bits | 1ull << 63;
}

struct Comparison {
  const SortKey* keys;
  i64 key_count;
};

GQE_FN bool precedes(const Comparison& by, u32 a, u32 b) {
  for (i64 k = 0; k < by.key_count; k++) {
    const SortKey& key = by.keys[k];
    int order;
    if (key.column.storage >= TEXT32) {
      order = compare(key.column.string(a), key.column.string(b));
    } else {
      u128 x = ordered_bits(key, a), y = ordered_bits(key, b);
      order = (x > y) - (x < y);
    }
    if (order) return (order > 0) == (key.descending != 0);
  }
  return a < b;
}

struct MergeParams {
  Comparison by;
  const u32* from;  // null for one row in each stride, in their own order
  u32* to;
  i64 rows, run, stride;

  __device__ __forceinline__ u32 row(i64 i) const { return from ? from[i] : (u32)(i * stride); }
};

// Merges pairs of sorted runs: each row finds its place by a search in the other run.
extern "C" __global__ void __launch_bounds__(256) merge_runs(const MergeParams p) {
  for (i64 i = thread_number(); i < p.rows; i += thread_count()) {
    u32 row = p.row(i);
    i64 own = i & -p.run, other = own ^ p.run, low = other, high = other + p.run < p.rows ? other + p.run : p.rows;
    while (low < high) {
      i64 middle = (low + high) / 2;
      if (precedes(p.by, p.row(middle), row)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    p.to[(own & ~p.run) + (i - own) + (low - other)] = row;
  }
}

struct LeaderParams {
  Comparison by;
  const u32* last;
  u32* kept;
  Control* control;
  i64 rows;
  u64 room;
};

// Counts the rows that do not come after the last, and lists as many as there is room for, in any order.
extern "C" __global__ void __launch_bounds__(256) keep_leaders(const LeaderParams p) {
  u32 last = *p.last;
  for (i64 i = thread_number(); i < p.rows; i += thread_count()) {
    if (precedes(p.by, last, (u32)i)) continue;
    u64 at = atomicAdd(&p.control->rows, 1ull);
    if (at < p.room) p.kept[at] = (u32)i;
  }
}

struct WordParams {
  SortKey key;
  u64 shift;
  u64 first;  // whether order is yet to be set
  u32* order;
  u64* words;
  i64 rows;
};

// Fetches 64 bits of a key for each row, in the order reached so far.
extern "C" __global__ void __launch_bounds__(256) key_words(const WordParams p) {
  for (i64 i = thread_number(); i < p.rows; i += thread_count()) {
    if (p.first) p.order[i] = (u32)i;
    u64 word = (u64)(ordered_bits(p.key, p.order[i]) >> p.shift);
    p.words[i] = p.key.descending ? ~word : word;
  }
}

// A radix pass gives each warp one segment of the rows.
struct RadixParams {
  const u64* words;
  const u32* order;
  u64* words_out;
  u32* order_out;
  i64* counts;  // by digit, then by segment
  i64 rows, segment, segments, shift;
};

extern "C" __global__ void __launch_bounds__(256) count_digits(const RadixParams p) {
  __shared__ u32 tallies[BLOCK / 32][256];
  u32* tally = tallies[threadIdx.x / 32];
  i64 warp = thread_number() / 32, first = warp * p.segment;
  if (warp >= p.segments) return;
  for (u32 d = lane(); d < 256; d += 32) tally[d] = 0;
  __syncwarp();
  for (i64 i = first + lane(); i < first + p.segment && i < p.rows; i += 32) atomicAdd(tally + (p.words[i] >> p.shift & 255), 1u);
  __syncwarp();
  for (u32 d = lane(); d < 256; d += 32) p.counts[d * p.segments + warp] = tally[d];
}

// counts now holds where each segment's rows with each digit start.
extern "C" __global__ void __launch_bounds__(256) scatter_digits(const RadixParams p) {
  __shared__ u32 places[BLOCK / 32][256];
  u32* place = places[threadIdx.x / 32];
  i64 warp = thread_number() / 32, first = warp * p.segment;
  if (warp >= p.segments) return;
  for (u32 d = lane(); d < 256; d += 32) place[d] = (u32)p.counts[d * p.segments + warp];
  __syncwarp();
  for (i64 at = first; at < first + p.segment && at < p.rows; at += 32) {
    i64 i = at + lane();
    u64 word = i < p.rows ? p.words[i] : 0;
    u32 digit = i < p.rows ? (u32)(word >> p.shift) & 255 : 256;
    u32 peers = __match_any_sync(ALL_LANES, digit), rank = __popc(peers & lanes_below());
    u32 to = digit < 256 ? place[digit] + rank : 0;
    __syncwarp();
    if (digit < 256) {
      p.words_out[to] = word;
      p.order_out[to] = p.order[i];
      if (rank == 0) place[digit] = to + __popc(peers);
    }
    __syncwarp();
  }
}
