// A chain is bytes in which each link says where the next begins, as Snappy's tokens and plain strings do. One walk along it waits
// for memory at every link, so each lane guesses where a link begins in its own share of the bytes, and walks from there.

namespace gqe {

struct Link {
  u64 bytes, weight;  // bytes is above zero
};

// A lane's links begin from one offset and before the other. Those of the lanes below it weigh so much.
struct Stretch {
  u64 from, to, before, total;
};

// The last lane's stretch ends at size, or past it if the last link is cut short. A wrong guess costs only time.
template <class Chain>
GQE_FN Stretch share_chain(const Chain& chain, u64 start, u64 size) {
  const u64 each = (size - start + 31) / 32, low = min(start + lane() * each, size), high = min(low + each, size);
  u64 from = lane() ? chain.guess(low, high) : start, to = 0, weight = 0;
  for (bool walks = true;;) {
    if (walks) to = from, weight = 0;
    while (to < high) {
      const Link link = chain.link(to);
      to += link.bytes, weight += link.weight;
    }
    const u64 reached = __shfl_up_sync(ALL_LANES, to, 1);
    const u32 wrong = __ballot_sync(ALL_LANES, lane() && reached != from);
    if (!wrong) break;
    walks = (wrong & -wrong) == 1u << lane();  // only the first is sure to follow true links
    if (walks) from = reached;
  }
  const u64 through = running_sum(weight);
  return Stretch{from, to, through - weight, __shfl_sync(ALL_LANES, through, 31)};
}

}  // namespace gqe
