// Parquet's pages into columns, a warp to a page. Dictionaries have a launch of their own, before the pages that use them.

using namespace gqe;

GQE_FN i64 nanos_to_micros(i64 v) { return v / 1000 - (v % 1000 < 0); }

// The infinities stay as they are.
GQE_FN i64 to_micros(i64 v, u64 unit, bool& bad) {
  const i64 most = 0x7fffffffffffffff;
  if (v == most || v == -most) return v;
  if (unit == NANOSECONDS) return nanos_to_micros(v);
  bad |= v > most / 1000 || v < -most / 1000;
  return (i64)((u64)v * 1000);
}

// A plain number. One that does not fit a word fails its row.
GQE_FN i64 plain(const Page& p, const u8* at, bool& bad) {
  if (p.form == JULIAN) return (i64)((u64)((i64)(i32)load8(at + 8) - 2440588) * 86400000000ull + (u64)nanos_to_micros((i64)load8(at)));
  if (p.form != BIG_ENDIAN_FORM) return (i64)load8(at);
  i64 v = (i8)at[0];
  for (i64 i = 1; i < p.width; i++) {
    bad |= (i64)((u64)v << 8) >> 8 != v;
    v = (i64)((u64)v << 8 | at[i]);
  }
  return v;
}

GQE_FN void put(const Page& p, i64 row, u64 v) {
  switch (p.out_width) {
    case 1: p.out[row] = (u8)v; break;
    case 2: ((u16*)p.out)[row] = (u16)v; break;
    case 4: ((u32*)p.out)[row] = (u32)v; break;
    default: ((u64*)p.out)[row] = v;
  }
}

// Decodes what cannot be read at random, and gives the number of values that the page has room for.
GQE_FN i64 prepare(const Page& p, Cursor& in, bool& bad) {
  if (p.encoding == CODES || p.encoding == BIT_RUNS) return p.values;
  if (p.form < BYTES) {
    if (p.encoding == DELTAS) return read_deltas(in, p.dense, 1, p.values);
    // The host refuses a dictionary for an entry that no row uses, too.
    for (i64 i = lane(); p.encoding == ENTRIES && p.unit == MILLISECONDS && p.width == 8 && i < min(p.values, in.left / 8); i += 32) {
      to_micros((i64)load8(in.p + 8 * i), p.unit, bad);
    }
    bad |= p.encoding == SPLIT_BYTES && in.left % p.width;
    return p.form == BIT ? in.left * 8 : in.left / p.width;
  }
  i64 count = p.encoding == DELTAS ? read_counted_strings(in, p.dense, p.values) : read_plain_strings(in, p.dense, p.values);
  for (i64 i = lane(); i < count && p.form == UTF8 && !in.damaged; i += 32) bad |= !is_utf8((const u8*)p.dense[2 * i], (i64)p.dense[2 * i + 1]);
  return count;
}

// Whether the page is sound, as far as this lane can tell.
GQE_FN bool decode(const Page& p) {
  Cursor in{p.body, p.body_size, false};
  Runs levels(Cursor{p.stored - p.level_bytes, p.level_bytes, false});
  if (p.levels == PREFIXED_LEVELS) levels.in = in.prefixed();
  bool bad = false;
  const i64 have = prepare(p, in, bad);
  if (p.encoding == ENTRIES || in.damaged) return !bad && !in.damaged && have >= p.values;
  Runs codes(in);
  if (p.encoding == BIT_RUNS && in.left) codes.in = in.prefixed();
  if (p.encoding == CODES && in.left) codes.bits = *codes.in.take(1);

  i64 seen = 0;
  for (i64 row = lane(); row - lane() < p.values; row += 32) {
    const u32 level = p.levels == NO_LEVELS ? row < p.values : levels.at(row, row < p.values), present = __ballot_sync(ALL_LANES, level);
    i64 i = seen + __popc(present & lanes_below());
    if ((seen += __popc(present)) > have) return false;
    if (p.encoding == CODES || p.encoding == BIT_RUNS) i = codes.at(i, level);
    if (levels.in.damaged || codes.in.damaged) return false;
    const bool lost = level > 1 || (level ? p.encoding == CODES && i >= p.entry_count : !p.valid && row < p.values);
    if ((bad |= lost) || row < p.skip || row >= p.skip + p.take) continue;
    if (p.valid) p.valid[row - p.skip] = (u8)level;
    if (p.form >= BYTES) {
      const u64* s = (p.encoding == CODES ? (const u64*)p.entries : p.dense) + 2 * i;
      u64* to = (u64*)p.out + 2 * (row - p.skip);
      to[0] = level ? s[0] : 0, to[1] = level ? s[1] : 0;
      continue;
    }
    i64 v = (i64)p.filler;
    if (level) {
      if (p.form == BIT) {
        v = p.encoding == BIT_RUNS ? i : (i64)unpack(in.p, i, 1);
      } else if (p.encoding == DELTAS) {
        v = (i64)p.dense[i];
      } else if (p.encoding == SPLIT_BYTES) {
        v = 0;
        for (i64 k = 0; k < p.width; k++) v |= (i64)((u64)in.p[k * have + i] << 8 * k);
      } else {
        v = plain(p, (p.encoding == CODES ? p.entries : in.p) + i * p.width, bad);
      }
      if (p.width == 4 && p.form != BIG_ENDIAN_FORM) v = p.form == SIGNED ? (i64)(i32)v : (i64)(u32)v;
      if (p.unit != AS_STORED) v = to_micros(v, p.unit, bad);
      bad |= v < p.least || v > p.greatest;
    }
    put(p, row - p.skip, (u64)v);
  }
  return !bad && (seen == have || (p.encoding != DELTAS && p.encoding != SPLIT_BYTES));
}

extern "C" __global__ void __launch_bounds__(256) cut_pages(const PageParams params) {
  if (thread_number() / 32 >= params.count) return;
  Page& p = params.pages[thread_number() / 32];
  Piece* const pieces = p.pieces;
  if (!pieces) return;
  const bool cut = cut_snappy(Snappy{p.stored, (u32)p.size}, (u32)p.body_size, &pieces->start, sizeof(Piece) / sizeof(u64));
  for (i64 i = lane(); cut && i * SNAPPY_PIECE < p.body_size; i += 32) pieces[i].page = &p;
  __syncwarp();
  if (!cut && lane() == 0) p.pieces = nullptr;
}

// The first warps take a page each, and the others a piece.
extern "C" __global__ void __launch_bounds__(256) expand_pages(const PageParams params) {
  const i64 warp = thread_number() / 32;
  if (warp >= params.count + params.piece_count) return;
  const Piece* piece = warp < params.count ? nullptr : params.pieces + (warp - params.count);
  const Page* p = piece ? piece->page : params.pages + warp;
  if (!p || p->codec == STORED || p->codec == ZSTD || (p->pieces && !piece)) return;
  Snappy s{p->stored, (u32)p->size};
  const u32 skip = piece ? (u32)(piece - p->pieces) * SNAPPY_PIECE : 0;
  u32 size = (u32)p->body_size - skip;
  if (piece && size > SNAPPY_PIECE) s.size = (u32)piece[1].start, size = SNAPPY_PIECE;
  bool sound;
  if (p->codec == LZ4) {
    sound = expand_lz4(s.in, s.size, p->body, size);
  } else {
    const u32 start = piece ? (u32)piece->start : s.start(size);
    sound = start && expand_snappy(s, start, p->body + skip, size);
  }
  if (!sound) atomicOr(p->refused, 1u);
}

// Each launch refuses with a bit of its own, so that all lanes agree on whether an earlier one did.
extern "C" __global__ void __launch_bounds__(256) decode_pages(const PageParams params) {
  if (thread_number() / 32 >= params.count) return;
  const Page p = params.pages[thread_number() / 32];
  const u32 own = p.encoding == ENTRIES ? 2 : 4;
  if (!(*p.refused & (own - 1)) && !decode(p)) atomicOr(p.refused, own);
}
