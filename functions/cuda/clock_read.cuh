// Moments from text by chrono's formats, and periods.
// Needs: clock_fields.cuh

namespace gqe {
namespace clocktext {

constexpr i32 LONGEST_NUMBER = 18;
constexpr i64 UNREAD = -9223372036854775807ll - 1;

struct Reader : Fields {
  const u8 *at, *end;
  bool rigid;
  i32 count = 0;  // of the digits last read

  __device__ Reader(const u8* at, const u8* end, bool rigid) : at(at), end(end), rigid(rigid) {}

  __device__ u32 peek(i64 ahead) const { return ahead < end - at ? at[ahead] : 0; }

  __device__ bool take(u8 c) {
    if (at == end || *at != c) return false;
    at++;
    return true;
  }

  // The word ends at a space, or after `most` letters.
  __device__ __noinline__ bool word(const char* w, i32 most) {
    i32 i = 0;
    for (; i < most && w[i] != ' '; i++) {
      if (peek(i) != (u32)w[i] && (rigid || peek(i) != (u32)(w[i] ^ 0x20))) return false;
    }
    at += i;
    return true;
  }

  __device__ i64 digits(i32 most) {
    i64 v = 0;
    for (count = 0; count < most && peek(0) - '0' < 10; count++) v = v * 10 + (*at++ - '0');
    return v;
  }

  // The bytes of the next character if it is one of Unicode's spaces, and otherwise 0.
  __device__ __noinline__ i32 space() const {
    const u32 first = peek(0), two = first << 8 | peek(1), three = two << 8 | peek(2);
    if (first < 0x80) return first == ' ' || first - '\t' < 5;
    if (two == 0xC285 || two == 0xC2A0) return 2;
    return 3 * (three == 0xE19A80 || three - 0xE28080 <= 10 || three - 0xE280A8 < 2 || three == 0xE280AF || three == 0xE2819F || three == 0xE38080);
  }

  __device__ void skip_spaces() {
    while (const i32 size = space()) at += size;
  }

  __device__ bool name(u8 letter, const char* names, i32 many, bool whole) {
    for (i32 i = 0; i < many; i++) {
      if (!word(names + 10 * i, 3)) continue;
      if (whole) word(names + 10 * i + 3, 6);
      return set(letter, i + 1);
    }
    return false;
  }

  __device__ bool fraction(Directive d) {
    if (d.flag == '.' && !take('.')) return true;
    const bool bare = d.digits == 0 && d.flag != '.';
    if (bare) skip_spaces();
    const i64 v = digits(d.digits ? d.digits : 9);
    while (d.digits == 0 && !bare && peek(0) - '0' < 10) at++;
    return count >= max(d.digits, 1) && set('f', bare ? v : v * ten_to(9 - count));
  }

  __device__ bool offset(bool loose) {
    skip_spaces();
    if (loose && word("Z", 1)) return set('z', 0);
    i64 sign = -1;
    if (peek(0) == 0xE2 && peek(1) == 0x88 && peek(2) == 0x92) {
      at += 3;
    } else if (take('+')) {
      sign = 1;
    } else if (!take('-')) {
      return false;
    }
    const i64 hours = digits(2);
    if (count != 2) return false;
    do skip_spaces(); while (take(':'));
    if (loose && at == end) return set('z', sign * hours * 3600);
    const i64 minutes = digits(2);
    return count == 2 && minutes < 60 && set('z', sign * (hours * 3600 + minutes * 60));
  }

  __device__ bool directive(Directive d) {
    switch (d.letter) {
      case '%': return take('%');
      case 'a': case 'A': return name('u', day_name(0), 7, d.letter == 'A');
      case 'b': case 'B': return name('m', month_name(0), 12, d.letter == 'B');
      case 'p': case 'P': return (word("AM", 2) && set('p', 0)) || (word("PM", 2) && set('p', 1));
      case 'f': return fraction(d);
      case 'z': return offset(d.flag == '#');
      case 'Z':
        while (at != end && !space()) at++;
        return true;
    }
    i32 most = width(d.letter);
    i64 sign = 1;
    if (rigid) {
      if (d.letter == 'Y' && !given && take('-')) sign = -1;
    } else {
      skip_spaces();
      const bool is_year = d.letter == 'Y' || d.letter == 'G';
      if (is_year && take('-')) sign = -1;
      if (d.letter == 's' || sign < 0 || (is_year && take('+'))) most = LONGEST_NUMBER;
    }
    const i64 v = digits(most);
    if (rigid && d.letter == 'y' && count == 1 && at != end) at++, count++;
    return (rigid ? count == most : count > 0) && set(d.letter, sign * v);
  }

  __device__ __noinline__ bool match(Str format) {
    while (format.n > 0) {
      const u8 c = *format.p;
      if (c == '%') {
        const Directive d = next_directive(format);
        if (d.letter == '|') return true;
        if (!directive(d)) return false;
        continue;
      }
      if (!rigid && (c == ' ' || (u8)(c - '\t') < 5)) {
        skip_spaces();
      } else if (!take(c)) {
        return false;
      }
      format.p++, format.n--;
    }
    return true;
  }
};

GQE_FN bool read(Str text, Str format, i64 mode, i64& second, i64& nanos) {
  const u8* end = text.p + text.n;
  if (mode & RIGID) {
    Reader r(text.p, end, true);
    if (r.match(format) && r.at == end && r.with_defaults(mode & INSTANT, second, nanos)) return true;
  }
  for (const u8* at = text.p; at != end && (at == text.p || mode & ANYWHERE); at++) {
    if (at != text.p && (*at & 0xC0) == 0x80) continue;
    Reader r(at, end, false);
    if (r.match(format) && (r.at == end || mode & ANYWHERE) && r.moment(mode & INSTANT, second, nanos)) return true;
  }
  return false;
}

}  // namespace clocktext

GQE_COLD i64 read_moment(Str text, Str formats, i64 mode, i64 per_second) {
  while (formats.n > 0) {
    i64 second, nanos;
    if (clocktext::read(text, formats, mode, second, nanos)) {
      const i128 total = (i128)second * per_second + nanos * per_second / 1000000000;
      return total == (i64)total ? (i64)total : clocktext::UNREAD;
    }
    while (formats.n > 0) {
      if (*formats.p != '%') {
        formats.p++, formats.n--;
      } else if (clocktext::next_directive(formats).letter == '|') {
        break;
      }
    }
  }
  return clocktext::UNREAD;
}

GQE_COLD i64 read_period(Str text, i64 part) {
  constexpr i32 UNITS = 12;
  const i64 worths[UNITS] = {1, 1000, 1000000, 1, 1000000000, 60000000000, 3600000000000, 1, 1, 1, 3, 12};
  clocktext::Reader r(text.p, text.p + text.n, true);
  const bool negative = !r.take('+') && r.take('-');
  u64 total = 0;
  while (r.at != r.end) {
    const u64 v = r.digits(clocktext::LONGEST_NUMBER);
    i32 unit = 0;
    while (unit < UNITS && !r.word(&"nsusmsmos m h i d w q y "[2 * unit], 2)) unit++;
    if (r.count == 0 || unit == UNITS) return clocktext::UNREAD;
    if ("333033332100"[unit] - '0' == part) total += v * worths[unit];
  }
  return negative ? -total : total;
}

}  // namespace gqe
