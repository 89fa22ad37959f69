// Natural numbers of many words, for exact conversion between floats and text. The caller sees that they fit.

namespace gqe {

template <int WORDS>
struct Natural {
  u32 words[WORDS];
  i32 size = 0;  // the top word is not zero

  __device__ explicit Natural(u64 v) {
    for (; v; v >>= 32) words[size++] = (u32)v;
  }

  __device__ u32 word(i32 i) const { return i < size ? words[i] : 0; }
  __device__ i32 bits() const { return size ? 32 * size - __clz((i32)words[size - 1]) : 0; }

  __device__ __noinline__ void multiply_add(u32 factor, u32 addend) {
    u64 carry = addend;
    for (i32 i = 0; i < size; i++, carry >>= 32) words[i] = (u32)(carry += (u64)words[i] * factor);
    if (carry) words[size++] = (u32)carry;
  }

  // These do nothing unless n is positive.
  __device__ void times_two_to(i32 n) {
    for (; n > 0; n -= 31) multiply_add(1u << min(n, 31), 0);
  }
  __device__ void times_ten_to(i32 n) {
    for (; n > 0; n -= n >= 9 ? 9 : 1) multiply_add(n >= 9 ? 1000000000 : 10, 0);
  }

  // Takes b away, unless b is larger.
  __device__ __noinline__ bool take(const Natural& b) {
    if (compare_sum(b, nullptr) < 0) return false;
    i64 borrow = 0;
    for (i32 i = 0; i < size; i++, borrow >>= 32) words[i] = (u32)(borrow += (i64)words[i] - b.word(i));
    while (size && !words[size - 1]) size--;
    return true;
  }

  // Negative, zero or positive as this, plus any addend, is below, equal to or above b.
  __device__ __noinline__ i32 compare_sum(const Natural& b, const Natural* addend) const {
    i64 carry = 0;
    u32 any = 0;
    for (i32 i = 0, end = max(max(size, b.size), addend ? addend->size : 0); i < end; i++, carry >>= 32) {
      any |= (u32)(carry += (i64)word(i) + (addend ? addend->word(i) : 0) - b.word(i));
    }
    return carry ? (i32)carry : any != 0;
  }
};

}  // namespace gqe
