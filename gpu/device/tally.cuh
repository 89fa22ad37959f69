// Counting what a pipeline reads, for explain --analyze. Each thread takes one stretch of rows in order, so the distance
// from one access of an array to the next tells a scan from a random walk.

namespace gqe {

struct Site {
  u64 last, near, far;  // the sector touched last, and how many were touched close after another or not

  __device__ __forceinline__ void touch(bool wanted, u64 byte) {
    const u64 sector = (byte >> 5) + 1;
    if (!wanted || sector == last) return;
    if (sector - last <= 32) {
      near++;
    } else {
      far++;
    }
    last = sector;
  }

  __device__ __forceinline__ void publish(u64* counts) {
    if (near) atomicAdd(counts, near);
    if (far) atomicAdd(counts + 1, far);
  }
};

}  // namespace gqe
