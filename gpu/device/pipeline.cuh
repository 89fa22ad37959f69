// The frame of a generated pipeline. A warp takes a tile of rows at a time. Each lane tests its own run of neighbouring
// rows against the leading filters, with wide loads and no branches. The survivors then queue up, so that the rest of the
// pipeline runs with every lane busy however few rows pass.

namespace gqe {

constexpr u32 RUN = 8;
constexpr u32 TILE = 32 * RUN;

// One lane's rows of a column.
template <class T>
struct Run {
  T at[RUN];
};

template <class T>
GQE_FN Run<T> fetch_run(u64 column, i64 first) {
  constexpr u32 WORDS = sizeof(T);
  u64 words[WORDS];
  if constexpr (WORDS == 1) {
    words[0] = fetch<u64>(column, first / RUN);
  } else {
#pragma unroll
    for (u32 i = 0; i < WORDS / 2; i++) {
      ulonglong2 pair = __ldg((const ulonglong2*)((const T*)column + first) + i);
      words[2 * i] = pair.x;
      words[2 * i + 1] = pair.y;
    }
  }
  Run<T> run;
#pragma unroll
  for (u32 j = 0; j < RUN; j++) run.at[j] = (T)(words[j * WORDS / 8] >> (j * WORDS % 8 * 8));
  return run;
}

// The same for floats, and for a slice of a column that starts between vectors.
template <class T>
GQE_FN Run<T> fetch_each(u64 column, i64 first) {
  Run<T> run;
#pragma unroll
  for (u32 j = 0; j < RUN; j++) run.at[j] = fetch<T>(column, first + j);
  return run;
}

template <class T>
GQE_FN void store_run(u64 column, i64 first, const Run<T>& run) {
  constexpr u32 WORDS = sizeof(T);
  u64 words[WORDS] = {};
#pragma unroll
  for (u32 j = 0; j < RUN; j++) words[j * WORDS / 8] |= ((u64)run.at[j] & ~0ull >> (64 - 8 * WORDS)) << (j * WORDS % 8 * 8);
  if constexpr (WORDS == 1) {
    ((u64*)column)[first / RUN] = words[0];
  } else {
#pragma unroll
    for (u32 i = 0; i < WORDS / 2; i++) ((ulonglong2*)((T*)column + first))[i] = ulonglong2{words[2 * i], words[2 * i + 1]};
  }
}

// A bit for each row of the run at first that lies from skip to end-1. skip is below RUN.
GQE_FN u32 rows_present(u32 first, u32 skip, u32 end) {
  u32 mask = first + RUN <= end ? (1u << RUN) - 1 : first < end ? (1u << (end - first)) - 1 : 0;
  return first ? mask : mask >> skip << skip;
}

// A warp's rows that passed the leading filters.
struct Queue {
  static constexpr u32 ROOM = TILE + 32;
  u32* rows;
  u32 size;

  __device__ __forceinline__ void push(u32 first, u32 mask) {
    if (!__any_sync(ALL_LANES, mask)) return;
    u32 count = __popc(mask), upto = running_sum(count);
    for (u32 at = size + upto - count; mask; mask &= mask - 1) rows[at++] = first + __ffs(mask) - 1;
    size += __shfl_sync(ALL_LANES, upto, 31);
    __syncwarp();
  }

  // Gives each lane a row, while there are any.
  __device__ __forceinline__ bool pop(u32& row) {
    u32 count = size < 32 ? size : 32;
    size -= count;
    if (lane() < count) row = rows[size + lane()];
    return lane() < count;
  }
};

// Looks now and then at whether the launch should stop. Once it says so it always does.
struct Watch {
  u32 work;

  __device__ __forceinline__ bool stopped(Control* control, u32 cost) {
    if ((work += cost) < 1024) return false;
    bool stop = *(volatile u32*)&control->stop != 0;
    work = stop ? 1024 : 0;
    return stop;
  }
};

// The next output position, taken with one atomic for the lanes that arrive together. Rows go on being counted past the
// room for them, so that the host learns how much is needed, but only up to limit.
GQE_FN u64 claim_row(Control* control, u64 limit) {
  u32 peers = __activemask(), leader = __ffs(peers) - 1;
  u64 first = 0;
  if (lane() == leader) {
    first = atomicAdd(&control->rows, (u64)__popc(peers));
    if (first > limit) atomicOr(&control->stop, (u32)STOP_TABLE_FULL);
  }
  return __shfl_sync(peers, first, leader) + __popc(peers & lanes_below());
}

}  // namespace gqe
