// Timestamps with time zone from text.
// Needs: parse_time.cuh zone.cuh

namespace gqe {

// It clears m.ok if the zone is unknown or the instant does not fit.
GQE_FN i64 instant_of(Moment& m, Str zones, i64 home) {
  const i64 wall = m.wall();
  if (m.ok && m.zone.n > 0) home = search_zone_name(zones, m.zone), m.ok = home != 0;
  if (m.ok && !m.has_offset) m.offset = zone_offset<true>(zones, home, wall);
  m.micros -= m.offset * 1000000;
  return m.wall();
}

GQE_COLD i64 parse_instant(const Call& call, Str text, Str zones, i64 home) {
  Moment m = read_moment(text);
  const i64 instant = instant_of(m, zones, home);
  return m.ok ? instant : parse_infinity(call, text, INFINITE_TIMESTAMP);
}

}  // namespace gqe
