// Moving rows to their partitions, in order. A block takes a tile of rows and sorts each column's share of them by partition
// in shared memory, so that it both reads and writes whole sectors.

using namespace gqe;

constexpr u32 EACH = 16;  // rows of a tile for each thread
constexpr u32 TILE = BLOCK * EACH;
constexpr u32 WARPS = BLOCK / 32;

struct ScatterParams {
  const u8* targets;
  i64 rows, tiles;
  u64 partitions;
  i64* counts;  // by partition, then by tile
  u64* totals;  // by partition
  // For each column its address and width, and then its address in each partition.
  const u64* columns;
  u64 column_count;
};

extern "C" __global__ void __launch_bounds__(256) count_targets(const ScatterParams p) {
  __shared__ u32 tally[256];
  u64 total = 0;
  for (i64 tile = blockIdx.x; tile < p.tiles; tile += gridDim.x) {
    tally[threadIdx.x] = 0;
    __syncthreads();
    const i64 first = tile * TILE + threadIdx.x * EACH;
    if (first < p.rows) {
      const u64 words[2] = {load8(p.targets + first), load8(p.targets + first + 8)};
#pragma unroll
      for (u32 j = 0; j < EACH; j++) {
        if (first + j < p.rows) atomicAdd(tally + (words[j / 8] >> (j % 8 * 8) & 255), 1u);
      }
    }
    __syncthreads();
    if (threadIdx.x < p.partitions) p.counts[threadIdx.x * p.tiles + tile] = tally[threadIdx.x];
    total += tally[threadIdx.x];
  }
  if (total) atomicAdd(p.totals + threadIdx.x, total);
}

// Where a thread's rows of a tile go.
struct Places {
  u32 count;  // rows in the tile
  u32 own;    // its first row; the others follow 32 apart
  // The low 16 bits are where its row j lies once the tile is sorted, and the next 8 that row's partition. The top 8 are the
  // partition of the row that then lies at j * BLOCK + threadIdx.x, which this thread stores.
  u32 of[EACH];
};

// Moves every STRIDE-th T of a whole tile. to has each partition's address, less base and less the place where the partition
// starts in the sorted tile. Nothing here has a condition: the compiler would then wait for each load before the next.
template <class T, u32 STRIDE>
GQE_FN void move_tile(const Places& at, u64 from, u8* base, T* staged, const u64* to) {
  T values[EACH];
  __syncthreads();
#pragma unroll
  for (u32 j = 0; j < EACH; j++) values[j] = fetch<T>(from + at.own * STRIDE * sizeof(T), j * 32 * STRIDE);
#pragma unroll
  for (u32 j = 0; j < EACH; j++) staged[at.of[j] & 0xffff] = values[j];
  __syncthreads();
  base += threadIdx.x * STRIDE * sizeof(T);
#pragma unroll
  for (u32 j = 0; j < EACH; j++) ((T*)(base + (i64)to[at.of[j] >> 24]))[j * BLOCK * STRIDE] = staged[j * BLOCK + threadIdx.x];
}

GQE_COLD void move_row(u8* to, const u8* from, u64 width) {
  switch (width) {
    case 1: *to = *from; break;
    case 2: *(u16*)to = *(const u16*)from; break;
    case 4: *(u32*)to = *(const u32*)from; break;
    default: for (u64 i = 0; i < width / 8; i++) ((u64*)to)[i] = ((const u64*)from)[i];
  }
}

// counts has been through a prefix sum.
extern "C" __global__ void __launch_bounds__(256, 3) scatter_rows(const ScatterParams p) {
  __shared__ u64 staged[TILE];
  __shared__ u64 to[2][256];  // for columns in turn, so that one can be set while the other is read
  __shared__ u16 tallies[WARPS][256];
  __shared__ u32 warp_totals[WARPS];
  const u32 me = threadIdx.x, warp = me / 32;
  // The last tile goes first, since it is slow unless it is whole.
  const i64 tile = (blockIdx.x ? blockIdx.x : p.tiles) - 1, first = tile * TILE;
  Places at;
  at.count = p.rows - first < TILE ? (u32)(p.rows - first) : TILE;
  at.own = warp * 32 * EACH + lane();

  // Each row's rank among those of its partition in its warp.
#pragma unroll
  for (u32 j = 0; j < EACH; j++) at.of[j] = at.own + j * 32 < at.count ? fetch<u8>((u64)p.targets, first + at.own + j * 32) : 256;
  i64 before = 0;  // rows of partition `me` in earlier tiles
  if (me < p.partitions) before = p.counts[me * p.tiles + tile] - p.counts[me * p.tiles];
  for (u32 t = lane(); t < 256; t += 32) tallies[warp][t] = 0;
  __syncwarp();
#pragma unroll
  for (u32 j = 0; j < EACH; j++) {
    const u32 target = at.of[j];
    u32 peers = __ballot_sync(ALL_LANES, target < 256);
    for (u32 bit = 1; bit < p.partitions; bit *= 2) {
      const u32 set = __ballot_sync(ALL_LANES, target & bit);
      peers &= target & bit ? set : ~set;
    }
    const u32 seen = target < 256 ? tallies[warp][target] : 0, below = __popc(peers & lanes_below());
    __syncwarp();
    if (target < 256 && below == 0) tallies[warp][target] = seen + __popc(peers);
    __syncwarp();
    at.of[j] = target << 16 | (seen + below);
  }
  __syncthreads();

  // Where each partition, and each warp's rows within it, start in the sorted tile.
  u32 size = 0;
  for (u32 w = 0; w < WARPS; w++) size += tallies[w][me];
  u32 start = running_sum(size);
  if (lane() == 31) warp_totals[warp] = start;
  __syncthreads();
  start -= size;
  for (u32 w = 0; w < warp; w++) start += warp_totals[w];
  for (u32 w = 0, next = start; w < WARPS; w++) {
    const u32 rows = tallies[w][me];
    tallies[w][me] = next;
    next += rows;
  }
  __syncthreads();
  u8* sorted_targets = (u8*)staged;
#pragma unroll
  for (u32 j = 0; j < EACH; j++) {
    const u32 target = at.of[j] >> 16;
    at.of[j] = target < 256 ? at.of[j] + tallies[warp][target] : 0;
    if (target < 256) sorted_targets[at.of[j] & 0xffff] = target;
  }
  __syncthreads();
#pragma unroll
  for (u32 j = 0; j < EACH; j++) at.of[j] |= j * BLOCK + me < at.count ? (u32)sorted_targets[j * BLOCK + me] << 24 : 0;

  u8* base = (u8*)p.counts;  // an address that the compiler knows to be global, so that no store can be into `staged`
  for (u32 c = 0; c < p.column_count; c++) {
    const u64* column = p.columns + c * (2 + p.partitions);
    const u64 width = column[1], from = column[0] + first * width;
    u64* places = to[c & 1];
    if (me < p.partitions) places[me] = column[2 + me] + (before - start) * width - (u64)base;
    if (at.count < TILE) {
      __syncthreads();
#pragma unroll
      for (u32 j = 0; j < EACH; j++) {
        const u32 row = at.own + j * 32;
        if (row < at.count) move_row(base + (i64)(places[at.of[j] >> 16 & 255] + (at.of[j] & 0xffff) * width), (const u8*)from + row * width, width);
      }
    } else if (width == 1) {
      move_tile<u8, 1>(at, from, base, (u8*)staged, places);
    } else if (width == 2) {
      move_tile<u16, 1>(at, from, base, (u16*)staged, places);
    } else if (width == 4) {
      move_tile<u32, 1>(at, from, base, (u32*)staged, places);
    } else if (width == 8) {
      move_tile<u64, 1>(at, from, base, staged, places);
    } else {
      for (u32 half = 0; half < 16; half += 8) move_tile<u64, 2>(at, from + half, base + half, staged, places);
    }
  }
}

// Many copies in one launch. Each is cut into tasks of COPY_TASK bytes, one for each block.
constexpr u32 COPY_TASK = BLOCK * 16 * 4;

struct Copy {
  u8* to;
  const u8* from;
  u64 size;
  u64 first_task;
};

struct CopyParams {
  const Copy* copies;
  u64 count;
};

extern "C" __global__ void __launch_bounds__(256) copy_many(const CopyParams p) {
  u32 low = 0;
  for (u32 high = p.count; high - low > 1;) {
    const u32 middle = (low + high) / 2;
    (p.copies[middle].first_task <= blockIdx.x ? low : high) = middle;
  }
  const Copy c = p.copies[low];
  // The body is stored in aligned vectors. The first task also copies the few bytes on either side of it.
  const u64 lead = -(u64)c.to & 15, head = lead < c.size ? lead : c.size, end = head + (c.size - head) / 16 * 16;
  const u64 task = blockIdx.x - c.first_task, first = head + task * COPY_TASK + threadIdx.x * 16;
  ulonglong2 vectors[4];
#pragma unroll
  for (u32 j = 0; j < 4; j++) {
    const u64 at = first + j * BLOCK * 16;
    if (at < end) vectors[j] = ulonglong2{load8(c.from + at), load8(c.from + at + 8)};
  }
#pragma unroll
  for (u32 j = 0; j < 4; j++) {
    const u64 at = first + j * BLOCK * 16;
    if (at < end) *(ulonglong2*)(c.to + at) = vectors[j];
  }
  if (task == 0 && threadIdx.x < head) c.to[threadIdx.x] = c.from[threadIdx.x];
  if (task == 0 && end + threadIdx.x < c.size) c.to[end + threadIdx.x] = c.from[end + threadIdx.x];
}
