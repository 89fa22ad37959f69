// Finding a row's group, and the ways of combining rows before they reach the table in global memory.
//
// Each way takes the generated type G, which has:
//   WORDS               the size of a state: the words of all the accumulators
//   clear(s)            sets a state to the identity
//   combine(s, t)       adds t to s
//   atomic(cell, t)     adds t to a state in shared memory
//   publish(p, slot, t) adds t to the table

extern __shared__ u64 dynamic_shared[];

namespace gqe {

constexpr u32 NO_SLOT = 0xffffffffu;

GQE_FN u32 table_full(Control* control) {
  atomicOr(&control->stop, (u32)STOP_TABLE_FULL);
  return NO_SLOT;
}

// The slot of a key that is one nonzero word. A slot never changes once it is taken, so a stale read can only be a zero.
GQE_FN u32 word_slot(Control* control, u64 keys, u32 mask, u32 tries, u64 h, u64 key) {
  for (u32 slot = (u32)h & mask; tries--; slot = (slot + 1) & mask) {
    u64 held = ((const u64*)keys)[slot];
    if (!held) held = atomicCAS((u64*)keys + slot, 0ull, key);
    if (!held || held == key) return slot;
  }
  return table_full(control);
}

template <class T>
GQE_FN bool holds(u64 column, u32 slot, T key) {
  T held;
  get(column, slot, held);
  return equal(held, key);
}

// The slot of any keys. Its tag is 0 while it is empty, 1 while its keys are being written, and then part of their hash.
template <class Write, class Same>
GQE_FN u32 tagged_slot(Control* control, u64 tags, u32 mask, u32 tries, u64 h, Write write_keys, Same has_keys) {
  u32 tag = (u32)(h >> 32) | 2;
  for (u32 slot = (u32)h & mask; tries;) {
    volatile u32* cell = (volatile u32*)tags + slot;
    u32 held = *cell;
    if (held == 0 && atomicCAS((u32*)tags + slot, 0u, 1u) == 0) {
      write_keys(slot);
      __threadfence();
      *cell = tag;
      return slot;
    }
    if (held <= 1) continue;
    if (held == tag) {
      __threadfence();
      if (has_keys(slot)) return slot;
    }
    slot = (slot + 1) & mask, tries--;
  }
  return table_full(control);
}

// Combines the warp's states and publishes them once.
template <class G, class P>
GQE_FN void publish_warp(const P& p, u32 slot, u64* state) {
  for (u32 d = 16; d; d /= 2) {
    u64 other[G::WORDS];
#pragma unroll
    for (u32 w = 0; w < G::WORDS; w++) other[w] = __shfl_xor_sync(ALL_LANES, state[w], d);
    G::combine(state, other);
  }
  if (lane() == 0) G::publish(p, slot, state);
}

// No keys: one state in each thread's registers.
template <class G>
struct InRegisters {
  u64 state[G::WORDS];

  __device__ __forceinline__ void start(u32) { G::clear(state); }
  template <class P>
  __device__ __forceinline__ void add(const P&, u32, const u64* t) { G::combine(state, t); }
  template <class P>
  __device__ __forceinline__ void finish(const P& p) { publish_warp<G>(p, 0, state); }
};

// At most 64 groups: each thread has every group's state in shared memory, and needs no atomics.
template <class G>
struct PerThread {
  u32 slots;
  u64 seen;

  GQE_FN u64& word(u32 slot, u32 w) { return dynamic_shared[(slot * G::WORDS + w) * BLOCK + threadIdx.x]; }
  GQE_FN void load(u32 slot, u64* s) {
#pragma unroll
    for (u32 w = 0; w < G::WORDS; w++) s[w] = word(slot, w);
  }
  GQE_FN void store(u32 slot, const u64* s) {
#pragma unroll
    for (u32 w = 0; w < G::WORDS; w++) word(slot, w) = s[w];
  }

  __device__ __forceinline__ void start(u32 cells) {
    slots = cells, seen = 0;
    u64 s[G::WORDS];
    G::clear(s);
    for (u32 slot = 0; slot < slots; slot++) store(slot, s);
  }
  template <class P>
  __device__ __forceinline__ void add(const P&, u32 slot, const u64* t) {
    u64 s[G::WORDS];
    load(slot, s);
    G::combine(s, t);
    store(slot, s);
    seen |= 1ull << slot;
  }
  template <class P>
  __device__ __forceinline__ void finish(const P& p) {
    for (u32 slot = 0; slot < slots; slot++) {
      if (!__any_sync(ALL_LANES, (u32)(seen >> slot) & 1)) continue;
      u64 s[G::WORDS];
      load(slot, s);
      publish_warp<G>(p, slot, s);
    }
  }
};

// Any groups: the first to ask for a cell of the block's shared memory keeps it, and the others go to the table. Few
// groups all get cells, and so, being early, do the hot keys among many.
template <class G>
struct PerBlock {
  u32 cells;  // a power of two

  __device__ __forceinline__ u32* owners() const { return (u32*)(dynamic_shared + cells * G::WORDS); }

  __device__ __forceinline__ void start(u32 count) {
    cells = count;
    for (u32 cell = threadIdx.x; cell < cells; cell += BLOCK) {
      owners()[cell] = NO_SLOT;
      G::clear(dynamic_shared + cell * G::WORDS);
    }
    __syncthreads();
  }
  template <class P>
  __device__ __forceinline__ void add(const P& p, u32 slot, const u64* t) {
    u32 cell = slot & (cells - 1), owner = atomicCAS(owners() + cell, NO_SLOT, slot);
    if (owner == NO_SLOT || owner == slot) {
      G::atomic(dynamic_shared + cell * G::WORDS, t);
    } else {
      G::publish(p, slot, t);
    }
  }
  template <class P>
  __device__ __forceinline__ void finish(const P& p) {
    __syncthreads();
    for (u32 cell = threadIdx.x; cell < cells; cell += BLOCK) {
      if (owners()[cell] != NO_SLOT) G::publish(p, owners()[cell], dynamic_shared + cell * G::WORDS);
    }
  }
};

// Sorted keys: a thread combines each run of rows with one key.
template <class G>
struct InRuns {
  u32 current;
  u64 state[G::WORDS];

  __device__ __forceinline__ void start(u32) { current = NO_SLOT; }
  template <class P>
  __device__ __forceinline__ void add(const P& p, u32 slot, const u64* t) {
    if (slot != current) {
      finish(p);
      current = slot;
      G::clear(state);
    }
    G::combine(state, t);
  }
  template <class P>
  __device__ __forceinline__ void finish(const P& p) {
    if (current != NO_SLOT) G::publish(p, current, state);
  }
};

}  // namespace gqe
