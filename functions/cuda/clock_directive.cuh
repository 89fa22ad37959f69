// The directives of chrono's formats. This and the other clock headers are the twin of the Go package clocktext.
// Needs: calendar.cuh

namespace gqe {
namespace clocktext {

constexpr i64 FIRST_DAY = -96465292, LAST_DAY = 95026236, SECONDS_PER_DAY = 86400;

struct Directive {
  u8 letter, flag;
  i32 digits, colons;
};

// Reads what follows the percent sign at the start of a format.
GQE_FN Directive next_directive(Str& format) {
  Directive d{};
  for (format.p++, format.n--; format.n > 0;) {
    const u8 c = *format.p;
    format.p++, format.n--;
    if (c == '-' || c == '_' || c == '0' || c == '#' || c == '.') {
      d.flag = c;
    } else if (c == '3' || c == '6' || c == '9') {
      d.digits = c - '0';
    } else if (c == ':') {
      d.colons++;
    } else {
      d.letter = c;
      break;
    }
  }
  return d;
}

GQE_FN i32 place_in(const char* letters, u8 letter) {
  for (i32 i = 0; letters[i]; i++) {
    if (letters[i] == letter) return i;
  }
  return -1;
}

GQE_FN i32 width(u8 letter) {
  const i32 at = place_in("YGjquwsmdHMSCygeUWVkIl", letter);
  return at < 0 ? 0 : at < 2 ? 4 : at < 3 ? 3 : at < 7 ? 1 : 2;
}

GQE_FN i64 ten_to(i32 n) {
  i64 v = 1;
  while (n-- > 0) v *= 10;
  return v;
}

GQE_FN i64 weekday(i64 days) { return floor_mod(days + 3, 7); }

GQE_COLD i64 field(u8 letter, i64 days, i32 second) {
  switch (letter) {
    case 'H': case 'k': return second / 3600;
    case 'I': case 'l': return (second / 3600 + 11) % 12 + 1;
    case 'p': return second / (12 * 3600);
    case 'M': return second / 60 % 60;
    case 'S': return second % 60;
  }
  const i64 since_monday = weekday(days);
  if (letter == 'G' || letter == 'g' || letter == 'V') days += 3 - since_monday;
  const Civil c = civil((i32)days);
  switch (letter) {
    case 'Y': case 'G': return c.year;
    case 'C': return floor_div(c.year, 100);
    case 'y': case 'g': return floor_mod(c.year, 100);
    case 'q': return (c.month + 2) / 3;
    case 'm': return c.month;
    case 'd': case 'e': return c.day;
    case 'u': return since_monday + 1;
    case 'w': return (since_monday + 1) % 7;
  }
  const i64 in_year = days - month_start((i64)c.year * 12);
  switch (letter) {
    case 'U': return (in_year + 7 - (since_monday + 1) % 7) / 7;
    case 'W': return (in_year + 7 - since_monday) / 7;
    case 'V': return in_year / 7 + 1;
  }
  return in_year + 1;
}

// Each name has ten bytes, and ends at a space.
GQE_FN const char* month_name(i64 i) {
  return &"January   February  March     April     May       June      July      August    September October   November  December  "[10 * i];
}
GQE_FN const char* day_name(i64 i) { return &"Monday    Tuesday   Wednesday Thursday  Friday    Saturday  Sunday    "[10 * i]; }

}  // namespace clocktext
}  // namespace gqe
