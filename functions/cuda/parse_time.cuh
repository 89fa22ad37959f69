// Dates and timestamps from text.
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

GQE_FN bool is_zone(Scanner s) {
  if (!s.take('+') && !s.take('-')) return s.done() || s.is("z") || s.is(" utc");
  bool ok = s.number(4) >= 0;
  while (ok && s.take(':')) ok = s.number(2) >= 0;
  return ok && s.done();
}

struct Moment {
  bool ok;
  i64 days, micros;
};

GQE_COLD Moment read_moment(Str text) {
  Scanner s = scan(text);
  if (is_letter(s.peek())) return {s.is("epoch"), 0, 0};
  Moment m{};
  m.ok = read_date(s, m.days);
  if (!m.ok || s.done()) return m;
  if (!s.take('t') && !s.take(' ')) return Moment{};
  s.skip_spaces();
  const i64 hours = s.number(2), after = read_after_hours(s);
  m.micros = hours * 3600000000ll + after;
  m.ok = hours >= 0 && after >= 0 && m.micros <= MICROS_PER_DAY && is_zone(s);
  return m;
}

GQE_FN i64 parse_date(const Call& call, Str text) {
  const Moment m = read_moment(text);
  return checked(call, m.days, m.ok);
}

GQE_FN i64 parse_timestamp(const Call& call, Str text) {
  const Moment m = read_moment(text);
  const i128 micros = (i128)m.days * MICROS_PER_DAY + m.micros;
  return checked(call, (i64)micros, m.ok && micros == (i64)micros);
}

}  // namespace gqe
