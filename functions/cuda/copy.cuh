// Making new strings.

namespace gqe {

// Gives the place after the copy.
GQE_FN u8* append(u8* out, Str s) {
  for (i64 i = 0; i < s.n; i++) out[i] = s.p[i];
  return out + s.n;
}

// A new string of size bytes, which fill writes. It is empty if there is no room, and the rows then run again.
template <class Fill>
GQE_FN Str build(const Call& call, i64 size, Fill fill) {
  u8* out = size ? call.alloc(size) : nullptr;
  if (!out) return Str{};
  fill(out);
  return Str{out, size};
}

}  // namespace gqe
