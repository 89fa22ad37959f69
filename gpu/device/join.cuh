// Looking keys up in the indexes and key sets that index.cu builds. Tables hold a row plus one, so that zero is empty.
// Keys are offsets from the least one, which makes a single unsigned comparison a test of both bounds.

namespace gqe {

GQE_FN i32 identity_row(u64 offset, u64 last) { return offset <= last ? (i32)offset : -1; }

GQE_FN i32 direct_row(u64 slots, u64 offset, u64 last) { return offset <= last ? fetch<i32>(slots, offset) - 1 : -1; }

// The rank of a key in a bitmap, or -1. The two loads do not wait for each other.
GQE_FN i32 rank_of(u64 bits, u64 ranks, u64 offset) {
  const u64 upto = fetch<u64>(bits, offset >> 6) << (~offset & 63);
  const u32 first = fetch<u32>(ranks, offset >> 6);
  return (i64)upto < 0 ? (i32)(first + __popcll(upto) - 1) : -1;
}

// slots is null if a key's rank is its row.
GQE_FN i32 ranked_row(u64 bits, u64 ranks, u64 slots, u64 offset, u64 last) {
  const i32 rank = offset <= last ? rank_of(bits, ranks, offset) : -1;
  return slots && rank >= 0 ? fetch<i32>(slots, rank) - 1 : rank;
}

GQE_FN i32 next_row(u64 next, i32 row) { return fetch<i32>(next, row) - 1; }

// A hashed index's slot is a tag above a row. An offset that fits 32 bits is its own tag, and needs no second look.
struct Home {
  u32 slot, tag;
};

GQE_FN Home home_of(u64 offset, bool exact, u32 size) {
  u64 h = hash(0, (i64)offset);
  return Home{(u32)((h >> 32) * size >> 32), exact ? (u32)offset : (u32)h};
}

// has_key(row) confirms a row whose tag agrees.
template <class Confirm>
GQE_FN i32 hashed_row(u64 slots, u32 size, u64 offset, u64 last, bool exact, Confirm has_key) {
  if (offset > last) return -1;
  Home home = home_of(offset, exact, size);
  for (u32 at = home.slot;; at = at + 1 == size ? 0 : at + 1) {
    u64 slot = fetch<u64>(slots, at);
    if (!slot || ((u32)(slot >> 32) == home.tag && has_key((i32)slot - 1))) return (i32)slot - 1;
  }
}

// The tests of key sets load a word even for a row that is not wanted, so that a lane's loads need no branch between them.
GQE_FN bool in_bitmap(u64 bits, u64 offset, u64 last, bool wanted) {
  wanted &= offset <= last;
  return wanted & (fetch<u32>(bits, wanted ? offset >> 5 : 0) >> ((u32)offset & 31) & 1);
}

// Two bits in each half of a word.
GQE_FN u64 bloom_bits(u64 h) {
  u32 x = (u32)h;
  return (u64)(1u << (x & 31) | 1u << (x >> 5 & 31)) << 32 | (1u << (x >> 10 & 31) | 1u << (x >> 15 & 31));
}

GQE_FN bool in_bloom(u64 words, u32 mask, i64 key, bool wanted) {
  u64 h = hash(0, key), bits = bloom_bits(h);
  return wanted & ((fetch<u64>(words, wanted ? (u32)(h >> 32) & mask : 0) & bits) == bits);
}

}  // namespace gqe
