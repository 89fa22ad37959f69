// A zone's rules as a client gives them. Spans, in the Go package zone, describes the bytes and the methods.

namespace gqe {

constexpr i64 SPAN_SIZE = 24, FARTHEST_OFFSET = 2 * 86400;

GQE_FN i64 span_word(Str spans, i64 span, i64 number) {
  return span < 0 || span >= spans.n / SPAN_SIZE ? 0 : (i64)load8(spans.p + span * SPAN_SIZE + number * 8);
}

GQE_COLD i64 span_at(Str spans, i64 second) {
  i64 span = 0;
  for (i64 left = spans.n / SPAN_SIZE; left > 1; left -= left / 2) {
    if ((i64)load8(spans.p + (span + left / 2) * SPAN_SIZE) <= second) span += left / 2;
  }
  return span;
}

GQE_FN i64 span_offset(Str spans, i64 span) { return (i32)span_word(spans, span, 1) % (i32)FARTHEST_OFFSET; }
GQE_FN i64 span_saving(Str spans, i64 span) { return (i32)(span_word(spans, span, 1) >> 32) % (i32)FARTHEST_OFFSET; }

GQE_FN Str span_name(Str spans, i64 span) {
  if (span < 0 || span >= spans.n / SPAN_SIZE) return Str{(const u8*)"UTC", 3};
  Str name{spans.p + span * SPAN_SIZE + 16, 0};
  while (name.n < 8 && (i8)name.p[name.n] > 0) name.n++;
  return name;
}

struct Showing {
  i64 first, last;
};

GQE_COLD Showing spans_showing(Str spans, i64 wall) {
  const i64 count = spans.n / SPAN_SIZE, latest = (u64)wall + FARTHEST_OFFSET;
  Showing found{-1, -1};
  for (i64 span = span_at(spans, (u64)wall - FARTHEST_OFFSET); span == 0 || (span < count && span_word(spans, span, 0) <= latest); span++) {
    const i64 instant = (u64)wall - span_offset(spans, span);
    if ((span == 0 || span_word(spans, span, 0) <= instant) && (span + 1 >= count || instant < span_word(spans, span + 1, 0))) {
      found.last = span;
      if (found.first < 0) found.first = span;
    }
  }
  return found;
}

GQE_FN i64 span_showing(Str spans, i64 wall, i64 choice) {
  const Showing found = spans_showing(spans, wall);
  return found.first == found.last || choice == 1 ? found.first : choice == 2 ? found.last : -2;
}

GQE_COLD i64 offset_like(const Call& call, Str spans, i64 wall, i64 instant) {
  Showing found = spans_showing(spans, wall);
  if (found.first >= 0 && found.first == found.last) return span_offset(spans, found.first);
  i64 saving = span_saving(spans, span_at(spans, instant));
  if (found.first >= 0) {
    if (span_saving(spans, found.first) == saving) return span_offset(spans, found.first);
    if (span_saving(spans, found.last) != saving) call.fail();
    return span_offset(spans, found.last);
  }
  if (saving == 0) saving = -span_saving(spans, spans_showing(spans, (u64)wall + 3600).first);
  found = spans_showing(spans, (u64)wall + saving);
  if (found.first < 0 || found.first != found.last) call.fail();
  return span_offset(spans, found.first) - saving;
}

}  // namespace gqe
