// Timestamps from text by a pattern. The Go package spell compiles patterns, and describes their steps.
// Needs: parse_instant.cuh

namespace gqe {

struct Reading {
  enum { END, BYTE, SPACES, NUMBER, FRACTION, WORD, ONE_OF, OFFSET, ZONE };
  enum { YEAR, SHORT_YEAR, ISO_YEAR, MONTH, DAY, DAY_OF_YEAR, WEEK, WEEKDAY, HOUR, HALF_DAY, MINUTE, SECOND, NANOS, IGNORED, FIELDS };
  enum { BY_ISO_WEEK = 1, BY_SUNDAY_WEEK = 3, BY_MONDAY_WEEK, BY_DAY_OF_YEAR };

  Scanner s;
  Moment m{true};
  i32 f[FIELDS] = {1900, -1, 1900, 1, 1, 0, 1, -1};
  bool word = false;

  __device__ bool step(const u8* step) {
    i32& field = f[step[1]];
    const u8* before = s.at;
    switch (step[0]) {
      case BYTE:
        return !s.done() && *s.at++ == step[2];
      case SPACES:
        s.skip_spaces();
        return s.at > before;
      case NUMBER:
        field = (i32)s.number(step[2]);
        return field >= step[3] && field <= (step[4] | step[5] << 8);
      case FRACTION:
        field = (i32)s.number(step[2]);
        for (i64 digits = s.at - before; digits < 9; digits++) field *= 10;
        return field >= 0;
      case WORD:
        if (!word && s.take((const char*)step + 3)) field = step[2], word = true;
        return true;
      case ONE_OF:
        return word && !(word = false);
      case OFFSET:
        m.has_offset = true;
        return read_offset(s, m.offset);
      default:
        s.skip_spaces();
        m.zone = read_zone_name(s);
        return m.zone.n > 0;
    }
  }

  __device__ i64 in_week(i64 day, i64 weeks, i64 first) const {
    return day + 7 * weeks - floor_mod(day + 4 - first, 7) + (f[WEEKDAY] < 0 ? 0 : (f[WEEKDAY] + 7 - first) % 7);
  }

  __device__ bool settle(u8 way) {
    const i64 year = f[SHORT_YEAR] < 0 ? f[YEAR] : 1969 + (f[SHORT_YEAR] + 31) % 100, january = month_start(year * 12);
    if (f[HALF_DAY] && f[HOUR] > 12) return false;
    const i64 hour = f[HALF_DAY] ? f[HOUR] % 12 + (f[HALF_DAY] - 1) * 12 : f[HOUR];
    m.micros = ((hour * 60 + f[MINUTE]) * 60 + f[SECOND]) * 1000000 + f[NANOS] / 1000;
    if (way == BY_ISO_WEEK) {
      m.days = in_week(month_start(f[ISO_YEAR] * 12) + 3, f[WEEK] - 1, 1);
    } else if (way == BY_SUNDAY_WEEK || way == BY_MONDAY_WEEK) {
      m.days = in_week(january - 1, f[WEEK], way - BY_SUNDAY_WEEK);
    } else if (way == BY_DAY_OF_YEAR) {
      m.days = january + f[DAY_OF_YEAR] - 1;
    } else {
      return try_date(year, f[MONTH], f[DAY], m.days);
    }
    return true;
  }
};

constexpr i64 UNPARSED = -9223372036854775807ll - 1;

GQE_COLD i64 try_strptime(Str text, Str pattern, Str zones, i64 home) {
  if (scan(text).is("epoch")) return 0;
  if (scan(text).is("infinity")) return INFINITE_TIMESTAMP;
  if (scan(text).is("-infinity")) return -INFINITE_TIMESTAMP;
  Scanner start{text.p, text.p + text.n};
  start.skip_spaces();
  Reading r{start};
  for (const u8* step = pattern.p; step < pattern.p + pattern.n; step += 16) {
    if (step[0] != Reading::END) {
      r.m.ok = r.m.ok && r.step(step);
      continue;
    }
    r.s.skip_spaces();
    if (r.m.ok && r.s.done() && r.settle(step[2])) {
      const i64 instant = instant_of(r.m, zones, home);
      return r.m.ok ? instant : UNPARSED;
    }
    r = Reading{start};
  }
  return UNPARSED;
}

GQE_FN i64 strptime(const Call& call, Str text, Str pattern, Str zones, i64 home) {
  const i64 instant = try_strptime(text, pattern, zones, home);
  return checked(call, instant, instant != UNPARSED);
}

}  // namespace gqe
