// The proleptic Gregorian calendar. The Go package calendar explains the methods.

namespace gqe {

constexpr i64 MICROS_PER_DAY = 86400000000ll;
// These hold 'infinity', and their negations '-infinity'.
constexpr i64 INFINITE_DATE = 2147483647, INFINITE_TIMESTAMP = 9223372036854775807ll;

struct Civil {
  i32 year, month, day;
};

GQE_FN Civil civil(i32 days) {
  i32 era = days / 146097;
  u32 n = 4 * (u32)(days - era * 146097 + 719468) + 3;
  u32 in_century = n % 146097 | 3, in_year = in_century % 1461 / 4;
  i32 next_year = in_year >= 306;
  return {era * 400 + (i32)(n / 146097 * 100 + in_century / 1461) + next_year,
          (i32)((5 * in_year + 461) / 153) - 12 * next_year, (i32)((5 * in_year + 461) % 153 / 5 + 1)};
}

GQE_FN i64 year(i64 days) { return civil((i32)days).year; }
GQE_FN i64 month(i64 days) { return civil((i32)days).month; }
GQE_FN i64 day(i64 days) { return civil((i32)days).day; }

GQE_FN i64 floor_div(i64 a, i64 b) { return a / b - (a % b < 0); }
GQE_FN i64 floor_mod(i64 a, i64 b) { return (i64)((u64)a - (u64)floor_div(a, b) * (u64)b); }
template <i64 BY>
GQE_FN i64 floor_by(i64 a) { return floor_div(a, BY); }
GQE_FN i64 day_of(i64 micros) { return floor_div(micros, MICROS_PER_DAY); }
GQE_FN i64 time_of(i64 micros) { return floor_mod(micros, MICROS_PER_DAY); }

GQE_FN i64 month_start(i64 months) {
  i64 era = floor_div(months - 2, 4800);
  u32 in_era = (u32)(months - 2 - era * 4800), y = in_era / 12;
  return era * 146097 + (y * 365 + y / 4 - y / 100 + (153 * (in_era % 12) + 2) / 5) - 719468;
}

GQE_FN i64 add_months(i64 days, i64 months) {
  Civil c = civil((i32)days);
  months += (i64)c.year * 12 + c.month - 1;
  i64 same_day = month_start(months) + c.day, next_month = month_start(months + 1);
  return (same_day < next_month ? same_day : next_month) - 1;
}

GQE_FN bool try_date(i64 y, i64 m, i64 d, i64& days) {
  if (y != (i32)y || m < 1 || m > 12 || d < 1 || d > 31) return false;
  days = month_start(y * 12 + m - 1) + d - 1;
  return days < month_start(y * 12 + m) && days > -INFINITE_DATE && days < INFINITE_DATE;
}

GQE_FN i64 make_date(const Call& call, i64 y, i64 m, i64 d) {
  i64 days;
  if (try_date(y, m, d, days)) return days;
  call.fail();
  return 0;
}

}  // namespace gqe
