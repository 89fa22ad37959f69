// Building the indexes and key sets that join.cuh reads. Tables start as zeros.

using namespace gqe;

struct IndexParams {
  AnyColumn keys;
  i64 rows;
  u64 least;  // key
  u64 table;
  u64 size;   // slots, or words
  u64 exact;
  u32* next;  // null if the keys are known to be unique
  Control* control;
};

// Chains row to the one that held its key before, and tells the host if there was one.
GQE_FN void chain(const IndexParams& p, i64 row, u32 before) {
  if (!p.next) return;
  p.next[row] = before;
  if (before && !*(volatile u64*)&p.control->rows) atomicOr(&p.control->rows, 1ull);
}

extern "C" __global__ void __launch_bounds__(256) index_direct(const IndexParams p) {
  for (i64 row = thread_number(); row < p.rows; row += thread_count()) {
    if (p.keys.is_null(row)) continue;
    u32* slot = (u32*)p.table + ((u64)p.keys.integer(row) - p.least);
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
      u64 offset = (u64)key - p.least;
      atomicOr((u32*)p.table + (offset >> 5), 1u << (offset & 31));
    } else {
      u64 h = hash(0, key);
      atomicOr((u64*)p.table + (h >> 32 & (p.size - 1)), bloom_bits(h));
    }
  }
}
