// Lists of evenly spaced numbers or moments.
// Needs: packed.cuh calendar.cuh

namespace gqe {

constexpr i64 LONGEST_SERIES = 100000000;

// From start to just before stop. Each step adds so many months to a TIMESTAMP, and then an amount.
GQE_COLD Str make_series(const Call& call, i64 start, i128 stop, i64 months, i128 amount) {
  const bool forward = months ? months > 0 : amount > 0;
  if (!months && !amount) return Str{};
  if (months ? amount && (amount > 0) != forward : (stop - start) / amount > LONGEST_SERIES) return packed::fail(call);
  return packed::write(call, [&](packed::Writer& w) {
    for (i128 v = start; forward ? v < stop : v > stop; v += amount) {
      w.put((i64)v);
      if (months) v += (i128)(add_months(day_of((i64)v), months) - day_of((i64)v)) * MICROS_PER_DAY;
    }
  });
}

}  // namespace gqe
