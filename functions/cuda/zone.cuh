// Time zones. The Go package zone describes the tables and the methods.
// Needs: calendar.cuh

namespace gqe {

// The position of a zone's rules, or 0 if the table lacks the name.
GQE_COLD i64 search_zone_name(Str table, Str name) {
  if (name.n == 0 || name.n > 32 || name.p[name.n - 1] == 0) return 0;
  for (i64 low = 0, high = load8(table.p); low < high;) {
    const i64 middle = (low + high) / 2;
    const u8* stored = table.p + 8 + middle * 40;
    i32 order = 0;
    for (i32 i = 0; i < 32 && order == 0; i++) {
      const u8 c = i < name.n ? name.p[i] : 0;
      order = stored[i] - ((u8)(c - 'A') < 26 ? c | 0x20 : c);
    }
    if (order == 0) return load8(stored + 32);
    if (order < 0) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return 0;
}

GQE_FN i64 find_zone(const Call& call, Str name, Str table) {
  const i64 position = search_zone_name(table, name);
  if (position == 0) call.fail();
  return position;
}

GQE_COLD i64 into_zone_cycle(i64 second) {
  const i64 months = year(second / 86400) * 12, january = month_start(months), march = month_start(months + 2);
  for (i64 like = 2101 * 12;; like += 12) {
    const i64 shift = january - month_start(like);
    if (shift % 7 == 0 && shift == march - month_start(like + 2)) return second - shift * 86400;
  }
}

GQE_FN i64 offset_of_change(i64 change) { return (i32)((u32)change << 8) >> 8; }

template <bool WALL>
GQE_COLD i64 zone_offset(Str table, i64 position, i64 micros) {
  if (position == 0) return 0;
  i64 second = floor_div(micros, 1000000);
  if (second >= 58074 * 86400ll) second = into_zone_cycle(second);
  const u8* at = table.p + position + 8;
  for (u32 left = (u32)load8(at - 8); left > 1; left -= left / 2) {
    const i64 change = load8(at + left / 2 * 8);
    if ((change >> 24) + (WALL ? offset_of_change(change) : 0) <= second) at += left / 2 * 8;
  }
  return offset_of_change(load8(at));
}

GQE_COLD i64 clock_change(Str table, i64 position, i64 from, i64 to) {
  const i64 offset = zone_offset<false>(table, position, to), change = (zone_offset<false>(table, position, from) - offset) % 86400;
  return change < 0 && (zone_offset<false>(table, position, (u64)to + change * 1000000) - offset) % 86400 != 0 ? 0 : change;
}

}  // namespace gqe
