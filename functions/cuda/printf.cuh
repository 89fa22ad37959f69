// Numbers for people to read.
// Needs: draft.cuh natural.cuh

namespace gqe {

// The number 0.digits times 10 to the power `point`. Digits beyond the count are 0.
struct Rounded {
  u8 digits[372];
  i32 count, point;

  // v, which is finite and not negative, to so many digits: after the point if fixed, or else in all. A half goes to even.
  __device__ __noinline__ Rounded(double v, i32 wanted, bool fixed) : count(0), point(1) {
    if (v == 0) return;
    const u64 pattern = (u64)__double_as_longlong(v), field = pattern >> 52, fraction = pattern & ((1ull << 52) - 1);
    const i32 exponent = max((i32)field, 1) - 1075;
    Natural<40> left(field ? fraction | 1ull << 52 : fraction), unit(1);
    point = (i32)ceil(log10(v) - 1e-9);
    left.times_two_to(exponent), left.times_ten_to(-point), unit.times_two_to(-exponent), unit.times_ten_to(point);
    for (; left.compare_sum(unit, nullptr) >= 0; point++) unit.times_ten_to(1);
    if ((wanted += fixed ? point : 0) < 0) return;
    for (; count < wanted; count++) {
      left.times_ten_to(1);
      for (digits[count] = 0; left.take(unit);) digits[count]++;
    }
    if (left.compare_sum(unit, &left) + (count && digits[count - 1] % 2) > 0) {
      while (count && digits[count - 1] == 9) count--;
      count ? digits[count - 1]++ : (point++, digits[count++] = 1);
    }
    while (count && digits[count - 1] == 0) count--;
  }

  __device__ void write(Writer& w, i32 whole, i32 places) const {
    for (i32 i = min(whole - 1, 0); i < whole + places; i++) {
      if (i == whole) w.byte('.');
      w.digit(i >= 0 && i < count ? digits[i] : 0);
    }
  }
};

GQE_COLD Str float_digits(const Call& call, double v, i64 precision, i64 verb) {
  const i32 wanted = verb == 'g' ? max((i32)precision, 1) : (i32)precision + (verb == 'e');
  const Rounded r(isfinite(v) ? fabs(v) : 0, wanted, verb == 'f');
  return drafted(call, [&](Writer& w) {
    if (v == v && __double_as_longlong(v) < 0) w.byte('-');
    if (!isfinite(v)) return w.text(v == v ? "inf" : "nan"), true;
    const bool scientific = verb == 'e' || (verb == 'g' && (r.point < -3 || r.point > wanted));
    const i32 whole = scientific ? 1 : r.point;
    r.write(w, whole, verb == 'g' ? max(r.count - whole, 0) : (i32)precision);
    if (scientific) w.text(r.point > 0 ? "e+" : "e-"), w.number(abs(r.point - 1), 2);
    return true;
  });
}

GQE_COLD Str group_digits(const Call& call, Str number, Str separator) {
  const i64 start = number.n && number.p[0] == '-';
  i64 end = start;
  while (end < number.n && (u8)(number.p[end] - '0') < 10) end++;
  return drafted(call, [&](Writer& w) {
    for (i64 i = 0; i < number.n; i++) {
      if (i > start && i < end && (end - i) % 3 == 0) w.text(separator);
      w.byte(number.p[i]);
    }
    return true;
  });
}

GQE_COLD Str zero_filled(const Call& call, Str number, Str prefix, i64 width) {
  const bool negative = number.n && number.p[0] == '-';
  while (negative && prefix.n && (prefix.p[0] == '+' || prefix.p[0] == ' ')) prefix = rest(prefix, 1);
  return drafted(call, [&](Writer& w) {
    if (negative) w.byte('-');
    w.text(prefix);
    for (i64 size = number.n + prefix.n; size < width; size++) w.byte('0');
    return w.text(rest(number, negative)), true;
  });
}

GQE_COLD Str format_size(const Call& call, i64 bytes, i64 step) {
  u64 size = bytes < 0 ? -(u64)bytes : (u64)bytes, below = 0;
  i32 power = 0;
  for (; size >= (u64)step && power < 5; power++) below = size % step, size /= step;
  return drafted(call, [&](Writer& w) {
    if (bytes < 0) w.byte('-');
    w.number(size);
    if (power == 0) return w.text(size == 1 ? " byte" : " bytes"), true;
    w.byte('.'), w.digit((u32)(below * 10 / step)), w.byte(' '), w.byte((step == 1000 ? " kMGTP" : " KMGTP")[power]);
    return w.text(step == 1000 ? "B" : "iB"), true;
  });
}

}  // namespace gqe
