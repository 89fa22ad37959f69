// Parquet's encodings, read by a warp whose lanes all hold the same cursor. Nothing is read further than a word past its end.

namespace gqe {

struct Cursor {
  const u8* p;
  i64 left;
  bool damaged;

  // Passes over n bytes, and gives the first.
  __device__ const u8* take(i64 n) {
    if (n < 0 || n > left) damaged = true, n = left;
    p += n, left -= n;
    return p - n;
  }

  __device__ u64 varint() {
    u64 v = 0;
    for (u32 shift = 0; shift < 64 && left > 0; shift += 7) {
      u8 byte = *take(1);
      v |= (u64)(byte & 127) << shift;
      if (byte < 128) return v;
    }
    damaged = true;
    return 0;
  }

  __device__ u64 zigzag() {
    u64 v = varint();
    return v >> 1 ^ -(v & 1);
  }

  // The bytes that follow their own length.
  __device__ Cursor prefixed() {
    i64 size = (u32)load8(take(4));
    const u8* start = take(size);
    return Cursor{start, p - start, damaged};
  }
};

// Value number i of so many bits each.
GQE_FN u64 unpack(const u8* p, u64 i, u32 bits) {
  u32 skip = i * bits & 7;
  p += i * bits >> 3;
  u64 v = load8(p) >> skip;
  if (skip + bits > 64) v |= (u64)p[8] << (64 - skip);
  return bits < 64 ? v & ((1ull << bits) - 1) : v;
}

// Runs of one value, mixed with runs of packed ones.
struct Runs {
  Cursor in;
  u32 bits = 1, value = 0;
  const u8* packed = nullptr;
  i64 start = 0, stop = 0;

  __device__ explicit Runs(Cursor bytes) : in(bytes) {}

  __device__ void advance() {
    u64 head = in.varint(), count = head >> 1;
    if (count >> 32 || bits > 32) in.damaged = true;
    if (in.damaged) return;
    if (head & 1) {  // the last may lack the values that nobody reads
      i64 size = min((i64)(count * bits), in.left);
      packed = in.take(size), count = bits ? min(count * 8, (u64)size * 8 / bits) : count * 8;
    } else {
      value = (u32)unpack(in.take((bits + 7) / 8), 0, (bits + 7) & ~7), packed = nullptr;
    }
    start = stop, stop += count;
  }

  // The whole warp calls it, and no lane's i is below any of the call before.
  __device__ u32 at(i64 i, bool wanted) {
    for (u32 v = 0;; advance()) {
      if (wanted && i < stop && !in.damaged) v = packed ? (u32)unpack(packed, i - start, bits) : value, wanted = false;
      if (in.damaged || !__any_sync(ALL_LANES, wanted)) return v;
    }
  }
};

// Decodes at most so many delta-packed integers to every stride-th word of out, and counts them.
GQE_FN i64 read_deltas(Cursor& in, u64* out, i64 stride, i64 most) {
  u64 block = in.varint(), minis = in.varint(), count = in.varint(), last = in.zigzag();
  if (count > (u64)most || !minis || block > 1 << 30 || block < minis || block % minis || block / minis % 32) in.damaged = true;
  if (in.damaged || !count) return 0;
  if (lane() == 0) out[0] = last;
  for (u64 done = 1, each = block / minis; done < count && !in.damaged;) {
    u64 least = in.zigzag();
    const u8* widths = in.take(minis);
    for (u64 mini = 0; mini < minis && done < count && !in.damaged; mini++) {
      u32 bits = widths[mini];
      u64 n = min(each, count - done);
      if (bits > 64 || (n * bits + 7) / 8 > (u64)in.left) in.damaged = true;
      const u8* packed = in.take(min((i64)(each * bits / 8), in.left));
      for (u64 i = lane(); i - lane() < n && !in.damaged; i += 32) {
        u64 v = last + running_sum(i < n ? least + unpack(packed, i, bits) : 0ull);
        if (i < n) out[(done + i) * stride] = v;
        last = __shfl_sync(ALL_LANES, v, 31);
      }
      done += n;
    }
  }
  __syncwarp();
  return count;
}

// Strings that each follow their own length.
struct PlainStrings {
  const u8* p;
  u64 size;

  __device__ Link link(u64 at) const { return Link{4 + (at < size ? (u64)(u32)load8(p + at) : 0), 1}; }

  // Two short lengths in a row are seldom anything else.
  __device__ u64 guess(u64 low, u64 high) const {
    for (u64 at = low; at < min(high, low + 1024); at++) {
      const u64 bytes = link(at).bytes;
      if (bytes < 4 + 256 && link(at + bytes).bytes < 4 + 256) return at;
    }
    return high;
  }
};

// These find at most so many strings, write an address and a length for each, and count them.
GQE_FN i64 read_plain_strings(Cursor& in, u64* out, i64 most) {
  const PlainStrings strings{in.p, (u64)in.left};
  const Stretch own = share_chain(strings, 0, strings.size);
  bool cut_short = false;
  for (u64 at = own.from, i = own.before; at < own.to && i < (u64)most; i++) {
    const u64 bytes = strings.link(at).bytes;
    out[2 * i] = (u64)in.p + at + 4, out[2 * i + 1] = bytes - 4;
    cut_short = (at += bytes) > strings.size;
  }
  in.damaged |= __any_sync(ALL_LANES, cut_short) != 0;
  __syncwarp();
  return min((i64)own.total, most);
}

GQE_FN i64 read_counted_strings(Cursor& in, u64* out, i64 most) {
  i64 count = read_deltas(in, out + 1, 2, most);
  for (i64 i = lane(); i - lane() < count && !in.damaged; i += 32) {
    u64 length = i < count ? (u32)out[2 * i + 1] : 0, end = running_sum(length);
    if (i < count) out[2 * i] = (u64)in.p + end - length, out[2 * i + 1] = length;
    in.take((i64)__shfl_sync(ALL_LANES, end, 31));
  }
  __syncwarp();
  return count;
}

GQE_FN bool is_utf8(const u8* p, i64 n) {
  for (i64 i = 0; i < n;) {
    if (!(load_upto8(p + i, n - i) & 0x8080808080808080ull)) {
      i += 8;
      continue;
    }
    u32 c = p[i++], more = c < 0x80 ? 0 : c < 0xe0 ? 1 : c < 0xf0 ? 2 : 3;
    if (!more) continue;
    if (c < 0xc2 || c > 0xf4 || more > n - i) return false;
    c &= 0x3f >> more;
    for (u32 k = 0; k < more; k++) {
      if ((p[i] & 0xc0) != 0x80) return false;
      c = c << 6 | (p[i++] & 0x3f);
    }
    if ((more == 2 && (c < 0x800 || c >> 11 == 0x1b)) || (more == 3 && (c < 0x10000 || c > 0x10ffff))) return false;
  }
  return true;
}

}  // namespace gqe
