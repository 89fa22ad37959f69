// Building the indexes and key sets that join.cuh reads. Tables start as zeros.

using namespace gqe;

struct IndexParams {
  AnyColumn keys;
  i64 rows;
  u64 least;  // key
  u64 table;
  u64 size;   // slots, or words
  u64 exact;  // tags are keys, or bits is a bitmap that is yet to be filled in
  u32* next;  // null if the keys are known to be unique
  Control* control;
  u64* bits;
  u32* ranks;  // null unless the index is ranked
};

GQE_FN void set_bit(u64* bits, u64 offset) { atomicOr((u32*)bits + (offset >> 5), 1u << (offset & 31)); }

// Chains row to the one that held its key before, and tells the host if there was one.
GQE_FN void chain(const IndexParams& p, i64 row, u32 before) {
  if (!p.next) return;
  p.next[row] = before;
  if (before && !*(volatile u64*)&p.control->rows) atomicOr(&p.control->rows, 1ull);
}

// Gives each word's keys consecutive ranks, and counts the keys. Ranks need only differ, so a warp takes its own from a
// counter, and no pass over the whole bitmap has to come first.
extern "C" __global__ void __launch_bounds__(256) rank_words(const IndexParams p) {
  const u32 WORDS = 8;
  for (u64 first = (u64)thread_number() * WORDS; first - lane() * WORDS < p.size; first += (u64)thread_count() * WORDS) {
    u32 counts[WORDS], mine = 0;
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) mine += counts[i] = first + i < p.size ? __popcll(p.bits[first + i]) : 0;
    u32 upto = running_sum(mine), rank = 0;
    if (lane() == 31 && upto) rank = (u32)atomicAdd(&p.control->rows, (u64)upto);
    rank = __shfl_sync(ALL_LANES, rank, 31) + upto - mine;
#pragma unroll
    for (u32 i = 0; i < WORDS; i++) {
      if (first + i < p.size) p.ranks[first + i] = rank;
      rank += counts[i];
    }
  }
}

// When keys ascend, a word's rank is the row of its first key. Those of empty words are never used.
extern "C" __global__ void __launch_bounds__(256) rank_ascending(const IndexParams p) {
  for (i64 row = thread_number(); row < p.rows; row += thread_count()) {
    u64 offset = (u64)p.keys.integer(row) - p.least;
    if (row == 0 || ((u64)p.keys.integer(row - 1) - p.least) >> 6 != offset >> 6) p.ranks[offset >> 6] = (u32)row;
    if (p.exact) set_bit(p.bits, offset);
  }
}

// Fills a table that is addressed by a key's offset, or by its rank.
extern "C" __global__ void __launch_bounds__(256) index_direct(const IndexParams p) {
  for (i64 row = thread_number(); row < p.rows; row += thread_count()) {
    if (p.keys.is_null(row)) continue;
    u64 offset = (u64)p.keys.integer(row) - p.least;
    u32* slot = (u32*)p.table + (p.ranks ? (u64)rank_of((u64)p.bits, (u64)p.ranks, offset) : offset);
    if (p.next) {
      chain(p, row, atomicExch(slot, (u32)row + 1));
    } else {
      *slot = (u32)row + 1;
    }
  }
}

extern "C" __global__ void __launch_bounds__(256) index_hashed(const IndexParams p) {
  u64* slots = (u64*)p.table;
  for (i64 row = thread_number(); row < p.rows; row += thread_count()) {
    if (p.keys.is_null(row)) continue;
    i64 key = p.keys.integer(row);
    Home home = home_of((u64)key - p.least, p.exact, (u32)p.size);
    u64 mine = (u64)home.tag << 32 | (u64)(row + 1), held;
    for (u32 at = home.slot; (held = atomicCAS(slots + at, 0ull, mine)) != 0; at = at + 1 == p.size ? 0 : at + 1) {
      if ((u32)(held >> 32) == home.tag && (p.exact || p.keys.integer((u32)held - 1) == key)) {
        held = atomicExch(slots + at, mine);
        break;
      }
    }
    chain(p, row, (u32)held);
  }
}

extern "C" __global__ void __launch_bounds__(256) key_set(const IndexParams p) {
  for (i64 row = thread_number(); row < p.rows; row += thread_count()) {
    if (p.keys.is_null(row)) continue;
    i64 key = p.keys.integer(row);
    if (p.exact) {
      set_bit(p.bits, (u64)key - p.least);
    } else {
      u64 h = hash(0, key);
      atomicOr(p.bits + (h >> 32 & (p.size - 1)), bloom_bits(h));
    }
  }
}
