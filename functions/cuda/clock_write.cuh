// Moments as text, by chrono's formats.
// Needs: clock_directive.cuh zone_spans.cuh copy.cuh

namespace gqe {
namespace clocktext {

// With nowhere to write, it only counts.
struct Pen {
  u8* out;
  i64 size;

  __device__ void put(u8 c) {
    if (out) out[size] = c;
    size++;
  }

  __device__ void name(const char* word, bool whole) {
    for (i32 i = 0; word[i] != ' ' && (whole || i < 3); i++) put(word[i]);
  }

  __device__ __noinline__ void digits(u64 v, i32 width) {
    i32 count = 1;
    for (u64 left = v; left >= 10; left /= 10) count++;
    count = max(count, width);
    for (i32 i = count - 1; out && i >= 0; i--, v /= 10) out[size + i] = (u8)('0' + v % 10);
    size += count;
  }

  __device__ __noinline__ void number(Directive d, i64 v, i32 width) {
    const i64 amount = v < 0 ? -v : v;
    const bool spaced = d.flag == '_' || (!d.flag && (d.letter == 'e' || d.letter == 'k' || d.letter == 'l'));
    for (; spaced && width > 1 && amount < ten_to(width - 1); width--) put(' ');
    if (v < 0 || (v > 9999 && (d.letter == 'Y' || d.letter == 'G'))) put(v < 0 ? '-' : '+');
    digits(amount, d.flag == '-' ? 1 : width);
  }

  __device__ void fraction(Directive d, i64 nanos) {
    if (d.digits == 0) {
      if (d.flag != '.') return number(d, nanos, 9);
      if (nanos == 0) return;
      d.digits = nanos % 1000 ? 9 : nanos % 1000000 ? 6 : 3;
    }
    if (d.flag == '.') put('.');
    digits(nanos / ten_to(9 - d.digits), d.digits);
  }

  __device__ void offset(i32 colons, i64 seconds) {
    const u32 amount = (u32)(seconds < 0 ? -seconds : seconds) + (colons < 2 ? 30 : 0);
    put(seconds < 0 ? '-' : '+');
    digits(amount / 3600, 2);
    if (colons > 2) return;
    if (colons > 0) put(':');
    digits(amount / 60 % 60, 2);
    if (colons == 2) put(':'), digits(amount % 60, 2);
  }
};

GQE_COLD i64 write(u8* out, Str format, i64 second, i64 nanos, i64 offset, Str zone_name) {
  const i64 days = floor_div(second + offset, SECONDS_PER_DAY);
  const i32 in_day = (i32)floor_mod(second + offset, SECONDS_PER_DAY);
  Pen pen{out, 0};
  while (format.n > 0) {
    if (*format.p != '%') {
      pen.put(*format.p++), format.n--;
      continue;
    }
    switch (const Directive d = next_directive(format); d.letter) {
      case '%': pen.put('%'); break;
      case 'a': case 'A': pen.name(day_name(weekday(days)), d.letter == 'A'); break;
      case 'b': case 'B': pen.name(month_name(field('m', days, 0) - 1), d.letter == 'B'); break;
      case 'p': pen.put("AP"[field('p', days, in_day)]), pen.put('M'); break;
      case 'P': pen.put("ap"[field('p', days, in_day)]), pen.put('m'); break;
      case 'f': pen.fraction(d, nanos); break;
      case 'z': pen.offset(d.colons, offset); break;
      case 'Z':
        for (i64 i = 0; i < zone_name.n; i++) pen.put(zone_name.p[i]);
        break;
      case 's': pen.number(d, second, 1); break;
      default:
        if (const i32 w = width(d.letter)) pen.number(d, field(d.letter, days, in_day), w);
    }
  }
  return pen.size;
}

}  // namespace clocktext

GQE_COLD Str write_moment(const Call& call, i64 second, i64 nanos, Str spans, Str format) {
  const i64 span = span_at(spans, second), offset = span_offset(spans, span);
  const i64 days = floor_div((u64)second + offset, clocktext::SECONDS_PER_DAY);
  if (days < clocktext::FIRST_DAY || days > clocktext::LAST_DAY) {
    call.fail();
    return Str{};
  }
  const auto fill = [&](u8* out) { return clocktext::write(out, format, second, nanos, offset, span_name(spans, span)); };
  return build(call, fill(nullptr), fill);
}

}  // namespace gqe
