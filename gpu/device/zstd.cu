// Zstandard (RFC 8878), a warp to a page. A page must be one frame with no dictionary; the host takes any other.

using namespace gqe;

constexpr u32 BLOCK_BYTES = 128 << 10;

// A sequence is so many literals and then a copy. Its three numbers each have a table, in this order.
enum Part : u32 { LITERALS, DISTANCE, LENGTH };

struct Alphabet {
  u32 symbols, most_log, usual_log;
  i8 usual[MOST_SYMBOLS];  // the shares, unless a block has its own
  u8 extras[MOST_SYMBOLS];
};

__device__ const Alphabet ALPHABETS[3] = {
    {36, 9, 6,
     {4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1},
     {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}},
    {31, 8, 5,
     {1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1},
     {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30}},
    {53, 9, 6,
     {1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
      1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1},
     {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
      0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}},
};

// What a frame's blocks hand on to each other. Only lane 0 writes it.
struct Tables {
  Huffman huffman;
  u32 states[512 + 256 + 512];
  int logs[3];                 // -1 until a table is read
  u32 least[3][MOST_SYMBOLS];  // the number that a symbol stands for, before its extra bits are added
  i16 work[MOST_SYMBOLS];

  __device__ __forceinline__ u32* of(u32 part) { return states + (part == LITERALS ? 0 : part == DISTANCE ? 512 : 768); }

  __device__ void reset() {
    huffman.bits = 0;
    for (u32 part = 0; part < 3; part++) {
      u32 next = part == LITERALS ? 0 : part == DISTANCE ? 1 : 3;
      for (u32 s = 0; s < ALPHABETS[part].symbols; s++) least[part][s] = next, next += 1u << ALPHABETS[part].extras[s];
      logs[part] = -1;
    }
  }

  __device__ __noinline__ bool read(Bytes& in) {
    enum : u32 { USUAL, ONE_SYMBOL, OWN, AS_BEFORE };
    const u32 modes = (u32)in.number(1);
    for (u32 part = 0; part < 3; part++) {
      const Alphabet& a = ALPHABETS[part];
      const u32 mode = modes >> (6 - 2 * part) & 3;
      if (mode == ONE_SYMBOL) {
        const u32 s = (u32)in.number(1);
        if (s >= a.symbols) return false;
        logs[part] = 0, of(part)[0] = a.extras[s] | s << 16;
      } else if (mode != AS_BEFORE) {
        for (u32 s = 0; s < a.symbols; s++) work[s] = a.usual[s];
        if (!(logs[part] = (int)(mode == OWN ? read_shares(in, a.most_log, a.symbols, work) : a.usual_log))) return false;
        spread_states(of(part), (u32)logs[part], work, a.symbols, a.extras);
      }
      if (logs[part] < 0) return false;
    }
    return in.sound() && !(modes & 3);
  }
};

// Has lane 0 read a table, and tells the others how far it got.
template <class Read>
GQE_FN bool read_alone(Bytes& in, Read read) {
  __syncwarp();
  Bytes own = in;
  const bool sound = lane() || read(own);
  __syncwarp();
  in.at = __shfl_sync(ALL_LANES, own.at, 0);
  return __all_sync(ALL_LANES, sound);
}

GQE_FN void fill_bytes(u8* out, u8 byte, u32 count) {
  for (u32 i = lane(); i < count; i += 32) out[i] = byte;
  __syncwarp();
}

struct Frame {
  Tables& tables;
  u8 *out, *scratch;  // scratch has room for a block, or for the whole output
  u32 done, window;
  u32 recent[3];  // distances

  // Gives a block's literals, of which there may be so many.
  __device__ __forceinline__ bool literals(Bytes& in, u32 most, Bytes& found) {
    enum : u32 { RAW, REPEATED, CODED, CODED_AS_BEFORE };
    const u32 kind = (u32)in.peek() & 3, form = (u32)in.peek() >> 2 & 3;
    if (kind < CODED) {
      const u32 count = form & 1 ? (u32)in.number(2 + form / 2) >> 4 : (u32)in.number(1) >> 3;
      if (count > most) return false;
      if (kind == REPEATED) fill_bytes(scratch, (u8)in.number(1), count);
      found = kind == RAW ? in.take(count) : Bytes{scratch, count, 0};
      return in.sound();
    }
    const u32 width = form < 2 ? 10 : 6 + 4 * form;
    const u64 sizes = in.number((width + 2) / 4) >> 4;
    const u32 count = low_bits((u32)sizes, width);
    Bytes coded = in.take((u32)(sizes >> width));
    if (count > most || count < (form ? 6 : 1) || !in.sound()) return false;
    if (kind == CODED && !read_alone(coded, [&](Bytes& b) { return tables.huffman.read(b, tables.work); })) return false;
    // There is one stream, or four after the sizes of the first three.
    const u32 last = form ? 3 : 0, each = (count + 3) / 4;
    const u64 lengths = coded.number(2 * last);
    bool sound = tables.huffman.bits;
    if (sound && lane() <= last) {
      for (u32 i = 0; i < lane(); i++) coded.at += (u16)(lengths >> 16 * i);
      const Bytes own = lane() < last ? coded.take((u16)(lengths >> 16 * lane())) : coded.rest();
      sound = tables.huffman.decode(own, scratch + lane() * each, lane() < last ? each : count - last * each);
    }
    __syncwarp();
    found = Bytes{scratch, count, 0};
    return __all_sync(ALL_LANES, sound);
  }

  // Gives each of so many lanes its distance. Its code is below 4 for one of the recent ones.
  __device__ __forceinline__ u32 distances(u32 code, u32 count) {
    u32 own = 1;
    for (u32 k = 0; k < count; k++) {
      const u32 c = __shfl_sync(ALL_LANES, code, k), back = c > 3 ? c - 3 : c == 3 ? recent[0] - 1 : c == 2 ? recent[2] : c ? recent[1] : recent[0];
      recent[2] = c > 1 ? recent[1] : recent[2], recent[1] = c ? recent[0] : recent[1], recent[0] = back;
      if (lane() == k) own = back;
    }
    return own;
  }

  // Only the states depend on each other. All lanes follow those, and each then reads the numbers of one sequence.
  __device__ __forceinline__ bool sequences(Backward bits, u32 count, Bytes& literals, u32 end) {
    const u32 *const runs = tables.of(LITERALS), *const backs = tables.of(DISTANCE), *const lengths = tables.of(LENGTH);
    u32 next_run = bits.take(tables.logs[LITERALS]), next_back = bits.take(tables.logs[DISTANCE]), next_length = bits.take(tables.logs[LENGTH]);
    u32 sum = 0;
    for (u32 n; count; count -= n) {
      n = min(count, 32u);
      u32 run = 0, back = 0, length = 0;
      Backward own = bits;
#pragma unroll 4
      for (u32 k = 0; k < n; k++) {
        const u32 r = runs[next_run], b = backs[next_back], l = lengths[next_length];
        if (lane() == k) run = r, back = b, length = l, own.at = bits.at;
        sum = r + b + l;
        const u32 word = bits.from(bits.at -= (int)(extra_bits(sum) + step_bits(sum))), above = word >> step_bits(b);
        next_back = next_state(b, word), next_length = next_state(l, above), next_run = next_state(r, above >> step_bits(l));
      }
      back = tables.least[DISTANCE][symbol_of(back)] + own.take(extra_bits(back));
      length = lane() < n ? tables.least[LENGTH][symbol_of(length)] + own.take(extra_bits(length)) : 0;
      run = tables.least[LITERALS][symbol_of(run)] + own.take(extra_bits(run));
      back = distances(back > 3 ? back : back - (run != 0), n);
      const u32 through = literals.at + running_sum(run);
      literals.at = __shfl_sync(ALL_LANES, through, 31);
      if (__any_sync(ALL_LANES, back - 1 >= window) || !literals.sound() || bits.at + (int)step_bits(sum) < bits.first) return false;
      for (u32 first = 0; first < n; first += 16) {
        const u32 k = first + lane() / 2;
        const u32 r = __shfl_sync(ALL_LANES, run, k), from = __shfl_sync(ALL_LANES, through, k) - r;
        const u32 l = __shfl_sync(ALL_LANES, length, k), b = __shfl_sync(ALL_LANES, back, k);
        if (!play(lane() % 2 && k < n ? Token{l, b, 0} : Token{r, 0, from}, literals.p, out, done, end)) return false;
      }
    }
    return bits.at + (int)step_bits(sum) == bits.first;  // the last sequence has no next states
  }

  __device__ __forceinline__ bool copy(Bytes in, u32 end) {
    if (in.size > end - done) return false;
    copy_literal(in.p, out + done, in.size);
    done += in.size;
    return true;
  }

  // A compressed block, whose output must not pass end.
  __device__ __forceinline__ bool block(Bytes in, u32 end) {
    Bytes found;
    if (!literals(in, end - done, found)) return false;
    u32 count = (u32)in.number(1);
    if (!count) return in.at == in.size && copy(found, end);
    if (count >= 128) count = count < 255 ? (count - 128) << 8 | (u32)in.number(1) : (u32)in.number(2) + 0x7f00;
    if (!count || !read_alone(in, [&](Bytes& b) { return tables.read(b); })) return false;
    return sequences(Backward(in.rest()), count, found, end) && copy(found.rest(), end);
  }

  __device__ __forceinline__ bool expand(Bytes in, u32 size) {
    enum : u32 { RAW, REPEATED, COMPRESSED };
    const u32 magic = (u32)in.number(4), flags = (u32)in.number(1), one_window = flags >> 5 & 1;
    const u32 scale = one_window ? 0 : (u32)in.number(1), size_bytes = flags >> 6 ? 1 << (flags >> 6) : one_window;
    const u64 said = in.number(size_bytes) + (size_bytes == 2 ? 256 : 0);
    if (magic != 0xfd2fb528 || flags & 0x1b || scale >> 3 > 17 || (size_bytes && said != size)) return false;
    window = one_window ? max(size, 1024u) : (8 + (scale & 7)) << (7 + (scale >> 3));
    const u32 most = min(window, BLOCK_BYTES);
    for (u32 head = 0; !(head & 1);) {
      head = (u32)in.number(3);
      const u32 kind = head >> 1 & 3, length = head >> 3, end = done + min(most, size - done);
      Bytes body = in.take(kind == REPEATED ? 1 : length);
      if (!in.sound() || length > most || kind > COMPRESSED || (kind == REPEATED && length > end - done)) return false;
      if (kind == REPEATED) {
        fill_bytes(out + done, body.p[0], length);
        done += length;
      } else if (!(kind == RAW ? copy(body, end) : block(body, end))) {
        return false;
      }
    }
    return done == size && (!(flags & 4) || (u32)in.number(4) == (u32)xxhash64(out, size)) && in.at == in.size;
  }
};

// A block is one warp, so that a short page does not keep its shared memory until a long one ends.
extern "C" __global__ void __launch_bounds__(32) expand_zstd(const PageParams params) {
  __shared__ Tables tables;
  const Page& p = params.pages[blockIdx.x];
  if (p.codec != ZSTD) return;
  if (lane() == 0) tables.reset();
  __syncwarp();
  Frame frame{tables, p.body, (u8*)p.dense, 0, 0, {1, 4, 8}};
  if (!frame.expand(Bytes{p.stored, (u32)p.size, 0}, (u32)p.body_size)) atomicOr(p.refused, 1u);
}
