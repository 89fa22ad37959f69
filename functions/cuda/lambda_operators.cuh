// The engine's own operators, as functions that a lambda can map over a list.

namespace gqe {

GQE_FN bool accepts_order(bool less, bool greater, i64 outcomes) { return outcomes >> (1 - less + greater) & 1; }

GQE_FN bool compare_wides(i128 a, i128 b, i64 outcomes) { return accepts_order(a < b, a > b, outcomes); }

GQE_FN bool compare_texts(Str a, Str b, i64 outcomes) {
  const int order = compare(a, b);
  return accepts_order(order < 0, order > 0, outcomes);
}

GQE_FN bool compare_floats(double a, double b, i64 outcomes) {
  return accepts_order(a < b || (a == a && b != b), a > b || (a != a && b == b), outcomes);
}

GQE_FN double combine_floats(double a, double b, i64 op) { return op & 2 ? (op & 1 ? a / b : a * b) : op & 1 ? a - b : a + b; }

GQE_FN i128 combine_wides(const Call& call, i128 a, i128 b, i64 op) {
  const bool small = a == (i64)a && b == (i64)b;
  i128 r = 0;
  bool overflows = false;
  if (op == 0) {
    r = (u128)a + (u128)b, overflows = ((a ^ r) & (b ^ r)) < 0;
  } else if (op == 1) {
    r = (u128)a - (u128)b, overflows = ((a ^ b) & (a ^ r)) < 0;
  } else if (op == 2 || (op == 4 && b == -1)) {
    r = (u128)a * (u128)b, overflows = !small && (b == -1 ? a != 0 && r == a : b != 0 && r / b != a);
  } else if (b != 0 && b != -1) {
    const i128 quotient = small ? (i128)((i64)a / (i64)b) : a / b;
    r = op == 4 ? quotient : a - quotient * b;
  }
  if (overflows) call.fail();
  return r;
}

GQE_FN i128 keep_within(const Call& call, i128 v, i128 lo, i128 hi) {
  if (v >= lo && v <= hi) return v;
  call.fail();
  return lo;
}

GQE_FN double keep_single(const Call& call, double v) {
  if (isinf((double)(float)v) && !isinf(v)) call.fail();
  return v;
}

}  // namespace gqe
