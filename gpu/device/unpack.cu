// Bit-packed columns into whole ones, a warp to a block. memory/packed.go has the format.

using namespace gqe;

constexpr u32 PACKED_ROWS = 1024;

struct PackedBlock {
  u64 least;
  u32 start, step;
};

struct UnpackParams {
  const PackedBlock* blocks;
  u64 units;  // where unit 0 would lie
  i64 skip, rows;
  u64 out, width;
};

template <class T>
GQE_FN void unpack_block(const UnpackParams& p, i64 number) {
  const PackedBlock b = p.blocks[number];
  const u32 bits = p.blocks[number + 1].start - b.start;
  const u64 words = p.units + (u64)b.start * (PACKED_ROWS / 8), mask = bits < 64 ? (1ull << bits) - 1 : ~0ull;
  const i64 first = number * PACKED_ROWS - p.skip;
  const u32 from = first < 0 ? (u32)-first : 0, to = (u32)min(p.rows - first, (i64)PACKED_ROWS);
#pragma unroll 8
  for (u32 i = from + lane(); i < to; i += 32) {
    const u32 bit = i * bits;
    u64 code;
    if constexpr (sizeof(T) <= 4) {
      code = ((u64)fetch<u32>(words, bit / 32 + 1) << 32 | fetch<u32>(words, bit / 32)) >> bit % 32;
    } else {
      code = fetch<u64>(words, bit / 64) >> bit % 64 | fetch<u64>(words, bit / 64 + 1) << 1 << (63 - bit % 64);
    }
    ((T*)p.out)[first + i] = (T)(b.least + b.step * (code & mask));
  }
}

extern "C" __global__ void __launch_bounds__(256) unpack_blocks(const UnpackParams p) {
  const i64 number = thread_number() / 32;
  if (number * PACKED_ROWS >= p.skip + p.rows) return;
  switch (p.width) {
    case 1: unpack_block<u8>(p, number); break;
    case 2: unpack_block<u16>(p, number); break;
    case 4: unpack_block<u32>(p, number); break;
    default: unpack_block<u64>(p, number);
  }
}
