// Intervals from text. units.cuh is written from the Go package calendar.
// Needs: interval.cuh parse_time.cuh units.cuh

namespace gqe {

// An interval whose fields may not fit yet.
struct Span {
  i128 months, days, micros;

  // Adds whole units and millionths of one.
  __device__ void add(const Unit& unit, i64 whole, i64 millionths) {
    constexpr i64 ONE = 1000000;
    auto rounded = [](i64 v) { return (v + (v < 0 ? -ONE : ONE) / 2) / ONE; };
    months += (i128)whole * unit.months, days += (i128)whole * unit.days, micros += (i128)whole * unit.micros;
    if (unit.months >= 12) {
      months += rounded(millionths * unit.months);
    } else if (unit.months > 0) {
      months += millionths * unit.months / ONE, days += rounded(millionths * unit.months % ONE * 30);
    } else if (unit.days > 0) {
      days += millionths * unit.days / ONE, micros += millionths * unit.days % ONE * (MICROS_PER_DAY / ONE);
    } else if (unit.micros > 1) {
      micros += rounded(millionths * unit.micros);
    }
  }
};

GQE_FN const Unit* read_unit(Scanner& s) {
  Scanner word{s.at, s.at};
  while (is_letter(s.peek())) word.end = ++s.at;
#pragma unroll 1
  for (const Unit& unit : UNITS) {
    if (word.is(unit.word)) return &unit;
  }
  return nullptr;
}

GQE_FN bool read_span(Scanner s, Span& total) {
  s.take('@');
  for (bool first = true; first || !s.done(); first = false) {
    s.skip_spaces();
    if (!first && s.is("ago")) {
      total = Span{-total.months, -total.days, -total.micros};
      break;
    }
    const i64 sign = s.take('-') ? -1 : 1, whole = s.number(18);
    if (whole < 0) return false;
    if (s.peek() == ':') {
      const i64 after = read_after_hours(s);
      total.micros += sign * ((i128)whole * 3600000000ll + after);
      return after >= 0 && (s.done() || s.peek() == ' ');
    }
    const i64 fraction = s.millionths();
    s.skip_spaces();
    const Unit second{"", 0, 0, 1000000}, *unit = first && s.done() ? &second : read_unit(s);
    if (!unit) return false;
    total.add(*unit, sign * whole, sign * fraction);
  }
  return true;
}

GQE_COLD i128 parse_interval(const Call& call, Str text) {
  Span t{};
  const bool ok = read_span(scan(text), t) && t.months == (i32)t.months && t.days == (i32)t.days && t.micros == (i64)t.micros;
  return checked(call, make_interval((i64)t.months, (i64)t.days, (i64)t.micros), ok);
}

}  // namespace gqe
