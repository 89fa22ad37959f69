// The moment that some fields name.
// Needs: clock_directive.cuh

namespace gqe {
namespace clocktext {

enum : i64 { DATE, TIME, WALL, INSTANT, RIGID = 4, ANYWHERE = 8 };

struct Fields {
  // In the order of letters().
  enum { YEAR, SHORT_YEAR, MONTH, DAY, ORDINAL, WEEKDAY, SUNDAYS, MONDAYS, ISO_YEAR, ISO_WEEK, HOUR, NOON, MINUTE, SECOND, NANOS, OFFSET, EPOCH, SLOTS };
  static __device__ const char* letters() { return "YymdjuUWGVIpMSfzs"; }

  i64 values[SLOTS] = {};
  u32 given = 0;

  __device__ bool has(i32 slot) const { return given >> slot & 1; }

  __device__ bool store(i32 slot, i64 v) {
    if (has(slot)) return values[slot] == v;
    values[slot] = v, given |= 1u << slot;
    return true;
  }

  __device__ __noinline__ bool set(u8 letter, i64 v) {
    switch (letter) {
      case 'H': case 'k': return v < 24 && store(HOUR, (v + 11) % 12 + 1) && store(NOON, v / 12);
      case 'I': case 'l': return v >= 1 && v <= 12 && store(HOUR, v);
      case 'M': return v < 60 && store(MINUTE, v);
      case 'S': return v <= 60 && store(SECOND, v);
      case 'w': return v < 7 && store(WEEKDAY, (v + 6) % 7 + 1);
      case 'd': case 'e': return v >= 1 && v <= 31 && store(DAY, v);
      case 'm': return v >= 1 && v <= 12 && store(MONTH, v);
      case 'j': return v >= 1 && v <= 366 && store(ORDINAL, v);
      case 'u': return v >= 1 && v <= 7 && store(WEEKDAY, v);
      case 'U': case 'W': case 'V':
        if (v > 53 || (v == 0 && letter == 'V')) return false;
    }
    const i32 slot = place_in(letters(), letter);
    return slot >= 0 && store(slot, v);
  }

  __device__ bool agree(i32 count, i64 days, i32 second) const {
    for (i32 slot = 0; slot < count; slot++) {
      if (has(slot) && values[slot] != field(letters()[slot], days, second)) return false;
    }
    return days >= FIRST_DAY && days <= LAST_DAY;
  }

  __device__ __noinline__ bool date(i64& days) const {
    const bool has_year = has(YEAR) || has(SHORT_YEAR);
    const i64 year = has(YEAR) ? values[YEAR] : 1970 + (values[SHORT_YEAR] + 30) % 100, iso_year = values[ISO_YEAR];
    if (max(max(year, -year), max(iso_year, -iso_year)) > 1 << 20 || (year < 0 && has(SHORT_YEAR))) return false;
    const i64 january = month_start(year * 12);
    if (has_year && has(MONTH) && has(DAY)) {
      if (!try_date(year, values[MONTH], values[DAY], days)) return false;
    } else if (has_year && has(ORDINAL)) {
      days = january + values[ORDINAL] - 1;
    } else if (has_year && has(SUNDAYS) && has(WEEKDAY)) {
      days = january + 6 - weekday(january) + (values[SUNDAYS] - 1) * 7 + values[WEEKDAY] % 7;
    } else if (has_year && has(MONDAYS) && has(WEEKDAY)) {
      days = january + (7 - weekday(january)) % 7 + (values[MONDAYS] - 1) * 7 + values[WEEKDAY] - 1;
    } else if (has(ISO_YEAR) && has(ISO_WEEK) && has(WEEKDAY)) {
      const i64 fourth = month_start(iso_year * 12) + 3;
      days = fourth - weekday(fourth) + (values[ISO_WEEK] - 1) * 7 + values[WEEKDAY] - 1;
    } else {
      return false;
    }
    return agree(HOUR, days, 0);
  }

  __device__ i64 clock() const { return (values[HOUR] % 12 + values[NOON] * 12) * 3600 + values[MINUTE] * 60 + values[SECOND]; }

  __device__ bool moment(i64 what, i64& second, i64& nanos) const {
    const bool has_clock = has(HOUR) && has(NOON) && has(MINUTE) && (has(SECOND) || !has(NANOS));
    second = clock(), nanos = values[NANOS];
    if (what == TIME) return has_clock && second < SECONDS_PER_DAY;
    const i64 offset = what == INSTANT ? values[OFFSET] : 0;
    if (what == INSTANT && (!(has(OFFSET) || has(EPOCH)) || max(offset, -offset) >= SECONDS_PER_DAY)) return false;
    if (what != DATE && has(EPOCH)) {
      second = values[EPOCH];
      return agree(NANOS, floor_div(second + offset, SECONDS_PER_DAY), (i32)floor_mod(second + offset, SECONDS_PER_DAY));
    }
    i64 days;
    if (!date(days)) return false;
    if (what == DATE || !has_clock) second = nanos = 0;
    second += days * SECONDS_PER_DAY - offset;
    return has_clock || what != INSTANT;
  }

  __device__ bool with_defaults(i64 what, i64& second, i64& nanos) {
    if (!has(SHORT_YEAR)) store(YEAR, 1);
    store(MONTH, 1), store(DAY, 1);
    i64 days;
    if (!date(days) || values[SECOND] == 60) return false;
    second = days * SECONDS_PER_DAY + (what == DATE ? 0 : clock()), nanos = what == DATE ? 0 : values[NANOS];
    return true;
  }
};

}  // namespace clocktext
}  // namespace gqe
