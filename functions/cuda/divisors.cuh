// Common divisors.

namespace gqe {

// The result may be negative, since the most negative number has no positive twin.
GQE_COLD i128 common_divisor(i128 a, i128 b) {
  while (b != 0) {
    const i128 remainder = b == -1 ? (i128)0 : a % b;
    a = b, b = remainder;
  }
  return a;
}

}  // namespace gqe
