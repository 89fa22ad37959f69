// Dates, times and timestamps from text.
// Needs: calendar.cuh scanner.cuh

namespace gqe {

GQE_FN bool read_date(Scanner& s, i64& days) {
  const bool negative = s.take('-');
  i64 year = s.number(9);
  const char separator = (char)s.peek();
  if (year < 0 || (separator != '-' && separator != '/' && separator != '\\' && separator != ' ')) return false;
  s.at++;
  const i64 month = s.number(2);
  if (!s.take(separator)) return false;
  const i64 day = s.number(2);
  if (negative) {
    year = -year;
  } else if (year > 0 && s.peek() == ' ' && s.take(" (bc)")) {
    year = 1 - year;
  }
  return try_date(year, month, day, days);
}

// The microseconds in :MM, and perhaps :SS and a fraction; or -1.
GQE_FN i64 read_after_hours(Scanner& s) {
  const i64 minutes = s.take(':') ? s.number(2) : -1;
  if (minutes < 0 || minutes > 59) return -1;
  if (!s.take(':')) return minutes * 60000000;
  const i64 seconds = s.number(2);
  return seconds < 0 || seconds > 59 ? -1 : (minutes * 60 + seconds) * 1000000 + s.millionths();
}

// The microseconds in a time of day, or -1.
GQE_FN i64 read_clock(Scanner& s) {
  const i64 hours = s.number(2), after = read_after_hours(s), micros = hours * 3600000000ll + after;
  return hours >= 0 && after >= 0 && micros <= MICROS_PER_DAY ? micros : -1;
}

GQE_FN bool read_offset(Scanner& s, i64& seconds) {
  const i64 sign = s.take('-') ? -1 : s.take('+');
  bool ok = false;
  seconds = 0;
  for (i64 worth = 3600; sign != 0 && worth > 0; worth /= 60) {
    const i64 colon = ok && s.peek() == ':';
    if (!is_digit(s.peek(colon)) || !is_digit(s.peek(colon + 1))) break;
    s.at += colon;
    seconds += sign * worth * s.number(2);
    ok = true;
  }
  return ok;
}

GQE_FN Str read_zone_name(Scanner& s) {
  const u8* start = s.at;
  for (u8 c; c = s.peek(), is_digit(c) || is_letter(c) || c == '_' || c == '/' || c == '+' || c == '-' || c == ':';) s.at++;
  return Str{start, s.at - start};
}

struct Moment {
  bool ok, has_offset;
  i64 days, micros, offset;
  Str zone;

  // What the clocks show. It clears ok if that does not fit.
  __device__ i64 wall() {
    const i128 t = (i128)days * MICROS_PER_DAY + micros;
    ok = ok && t > -INFINITE_TIMESTAMP && t < INFINITE_TIMESTAMP;
    return (i64)t;
  }
};

GQE_COLD Moment read_moment(Str text) {
  Scanner s = scan(text);
  if (is_letter(s.peek())) return {s.is("epoch"), true};
  Moment m{};
  m.ok = read_date(s, m.days);
  if (!m.ok || s.done()) return m;
  if (!s.take('t') && !s.take(' ')) return Moment{};
  s.skip_spaces();
  m.micros = read_clock(s);
  m.ok = m.micros >= 0;
  if (!m.ok || s.done()) return m;
  if (s.take(' ')) {
    m.zone = read_zone_name(s);
  } else {
    m.has_offset = true;
    m.ok = s.take('z') || read_offset(s, m.offset);
  }
  m.ok = m.ok && s.done();
  return m;
}

// The infinity that a text names, where end holds the positive one. Any other text fails the row.
GQE_COLD i64 parse_infinity(const Call& call, Str text, i64 end) {
  Scanner s = scan(text);
  if (s.take('-')) end = -end;
  return checked(call, end, s.is("infinity") || s.is("inf"));
}

GQE_FN i64 parse_date(const Call& call, Str text) {
  const Moment m = read_moment(text);
  return m.ok ? m.days : parse_infinity(call, text, INFINITE_DATE);
}

GQE_FN i64 parse_timestamp(const Call& call, Str text) {
  Moment m = read_moment(text);
  const i64 wall = m.wall();
  return m.ok ? wall : parse_infinity(call, text, INFINITE_TIMESTAMP);
}

GQE_FN i64 parse_time(const Call& call, Str text) {
  Scanner s = scan(text);
  const u8* start = s.at;
  const i64 micros = read_clock(s);
  i64 colons = 0;
  while (start < s.at) colons += *start++ == ':';
  if (micros >= 0) return checked(call, micros, s.done() || colons == 2);
  const Moment m = read_moment(text);
  return checked(call, m.micros % MICROS_PER_DAY, m.ok);
}

}  // namespace gqe
