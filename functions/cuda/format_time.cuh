// Dates, timestamps and intervals as text.
// Needs: calendar.cuh interval.cuh format.cuh

namespace gqe {

GQE_FN void put_date(Spelling& text, i64 days) {
  const Civil c = civil((i32)days);
  text.digits(max(c.year, 1 - c.year), 4);
  text.put('-'), text.digits(c.month, 2);
  text.put('-'), text.digits(c.day, 2);
  if (c.year < 1) text.put(" (BC)");
}

GQE_FN void put_clock(Spelling& text, u64 micros) {
  const u64 seconds = micros / 1000000;
  text.digits(seconds / 3600, 2);
  text.put(':'), text.digits(seconds / 60 % 60, 2);
  text.put(':'), text.digits(seconds % 60, 2);
  if (micros % 1000000 == 0) return;
  text.put('.'), text.digits(micros % 1000000, 6);
  while (text.bytes[text.size - 1] == '0') text.size--;
}

GQE_FN void put_count(Spelling& text, i64 count, const char* unit) {
  if (count == 0) return;
  if (count < 0) text.put('-'), count = -count;
  text.digits(count, 1);
  text.put(unit);
  text.put(count == 1 ? " " : "s ");
}

// Writes v if it is an infinity, where end holds the positive one.
GQE_FN bool put_infinity(Spelling& text, i64 v, i64 end) {
  if (v != end && v != -end) return false;
  text.put(v < 0 ? "-infinity" : "infinity");
  return true;
}

GQE_COLD Str format_date(const Call& call, i64 days) {
  Spelling text;
  if (!put_infinity(text, days, INFINITE_DATE)) put_date(text, days);
  return text.keep(call);
}

GQE_COLD Str format_timestamp(const Call& call, i64 micros) {
  Spelling text;
  if (put_infinity(text, micros, INFINITE_TIMESTAMP)) return text.keep(call);
  put_date(text, day_of(micros));
  text.put(' ');
  put_clock(text, time_of(micros));
  return text.keep(call);
}

GQE_COLD Str format_time(const Call& call, i64 micros) {
  Spelling text;
  put_clock(text, micros);
  return text.keep(call);
}

GQE_FN void put_offset(Spelling& text, i64 seconds) {
  text.put(seconds < 0 ? '-' : '+');
  if (seconds < 0) seconds = -seconds;
  text.digits(seconds / 3600, 2);
  if (seconds % 3600) text.put(':'), text.digits(seconds / 60 % 60, 2);
  if (seconds % 60) text.put(':'), text.digits(seconds % 60, 2);
}

GQE_COLD Str format_offset(const Call& call, i64 seconds) {
  Spelling text;
  put_offset(text, seconds);
  return text.keep(call);
}

GQE_COLD Str format_instant(const Call& call, i64 instant, i64 offset) {
  const i64 micros = time_of(instant) + offset * 1000000;
  Spelling text;
  if (put_infinity(text, instant, INFINITE_TIMESTAMP)) return text.keep(call);
  put_date(text, day_of(instant) + day_of(micros));
  text.put(' ');
  put_clock(text, time_of(micros));
  put_offset(text, offset / 60 * 60);
  return text.keep(call);
}

GQE_COLD Str format_interval(const Call& call, i128 v) {
  Spelling text;
  put_count(text, interval_months(v) / 12, " year");
  put_count(text, interval_months(v) % 12, " month");
  put_count(text, interval_days(v), " day");
  const i64 micros = interval_micros(v);
  if (micros == 0 && text.size > 0) {
    text.size--;
  } else {
    if (micros < 0) text.put('-');
    put_clock(text, micros < 0 ? -(u64)micros : (u64)micros);
  }
  return text.keep(call);
}

}  // namespace gqe
