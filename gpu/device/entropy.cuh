// Zstandard's two entropy codes, FSE and Huffman (RFC 8878). One lane builds a table, in shared memory.

namespace gqe {

GQE_FN u32 high_bit(u32 v) { return 31 - __clz((int)v); }
GQE_FN u32 low_bits(u32 v, u32 count) { return v & ((1u << count) - 1); }

// Bytes that are read in order. Past their end they are zeros, and at is more than size.
struct Bytes {
  const u8* p;
  u32 size, at;

  __device__ __forceinline__ u64 peek() const { return at < size ? load_upto8(p + at, size - at) : 0; }
  __device__ __forceinline__ u64 number(u32 bytes) {
    const u64 word = peek();
    at += bytes;
    return bytes < 8 ? word & ((1ull << 8 * bytes) - 1) : word;
  }
  // The next bytes, or none if there are too few.
  __device__ __forceinline__ Bytes take(u32 bytes) {
    const u32 from = at;
    at += bytes;
    return at <= size ? Bytes{p + from, bytes, 0} : Bytes{p, 0, 0};
  }
  __device__ __forceinline__ Bytes rest() { return take(at < size ? size - at : 0); }
  __device__ __forceinline__ bool sound() const { return at <= size; }
};

// Bits that are read from the last to the first. The 7 bytes before them must be readable. Once too many have been taken, at is
// below first.
struct Backward {
  const u32* words;
  int first, at;

  __device__ __forceinline__ explicit Backward(Bytes b) {
    const u32 last = b.size ? b.p[b.size - 1] : 0;  // its highest bit marks the end
    words = (const u32*)((u64)b.p & ~3ull) - 1, first = 32 + 8 * ((int)(u64)b.p & 3);
    at = last ? first + 8 * (int)(b.size - 1) + (int)high_bit(last) : -1;
  }
  // The 32 bits from a place upward.
  __device__ __forceinline__ u32 from(int place) const {
    const u32 bit = (u32)max(place, 0);
    return __funnelshift_r(words[bit / 32], words[bit / 32 + 1], bit % 32);
  }
  __device__ __forceinline__ u32 take(u32 count) { return low_bits(from(at -= (int)count), count); }
};

// A state of FSE: from the lowest bits up, the extra bits that follow its symbol, the bits that pick the next state, the
// symbol, and the least next state. A sum of three has the sums of the first two.
GQE_FN u32 extra_bits(u32 state) { return state & 255; }
GQE_FN u32 step_bits(u32 state) { return state >> 8 & 255; }
GQE_FN u32 symbol_of(u32 state) { return state >> 16 & 63; }
GQE_FN u32 next_state(u32 state, u32 bits) { return (state >> 22) + low_bits(bits, step_bits(state)); }

constexpr u32 MOST_SYMBOLS = 53;

// Reads how many of 2^log states each symbol has, where -1 is one rare state. It gives log, or 0 for damage.
GQE_COLD u32 read_shares(Bytes& in, u32 most_log, u32 symbols, i16* shares) {
  u32 bit = 4, count = 0;
  const auto peek = [&] { return (u32)(Bytes{in.p, in.size, in.at + bit / 8}.peek() >> bit % 8); };
  const u32 log = 5 + ((u32)in.peek() & 15);
  if (log > most_log) return 0;
  for (u32 s = 0; s < symbols; s++) shares[s] = 0;
  for (u32 left = 1 << log; left;) {
    if (count >= symbols) return 0;
    const u32 width = high_bit(left + 1) + 1, spare = (1u << width) - 2 - left, wide = low_bits(peek(), width);
    u32 value = low_bits(wide, width - 1);
    if (value < spare) {
      bit += width - 1;
    } else {
      value = wide > value ? wide - spare : wide, bit += width;
    }
    shares[count++] = (i16)((int)value - 1), left -= value ? value - 1 : 1;
    for (u32 zeros = value == 1 ? 3 : 0; zeros == 3; bit += 2) count += zeros = peek() & 3;
  }
  in.at += (bit + 7) / 8;
  return in.sound() && count > 1 ? log : 0;
}

// Makes the states, and spoils the shares. extras is by symbol.
GQE_COLD void spread_states(u32* states, u32 log, i16* shares, u32 symbols, const u8* extras) {
  const u32 size = 1 << log, stride = size / 2 + size / 8 + 3;
  u32 common = size, place = 0;
  for (u32 s = 0; s < symbols; s++) {
    if (shares[s] < 0) states[--common] = s;
  }
  for (u32 s = 0; s < symbols; s++) {
    for (int i = 0; i < shares[s]; i++) {
      states[place] = s;
      do place = (place + stride) & (size - 1);
      while (place >= common);
    }
    if (shares[s] < 0) shares[s] = 1;
  }
  for (u32 i = 0; i < size; i++) {
    const u32 s = states[i], number = shares[s]++, bits = log - high_bit(number);
    states[i] = extras[s] | bits << 8 | s << 16 | ((number << bits) - size) << 22;
  }
}

constexpr u32 LONGEST_CODE = 11;

struct Huffman {
  u16 entries[1 << LONGEST_CODE];  // by the next so many bits: a symbol, and above it the length of its code
  u32 bits;                        // 0 until a table is read
  u8 weights[256];
  u32 states[64];  // of the weights

  // Gives the number of weights that are stored, or 0 for damage.
  __device__ u32 read_weights(Bytes& in, i16* shares) {
    const u32 head = (u32)in.number(1);
    Bytes stored = in.take(head < 128 ? head : (head - 126) / 2);
    if (!in.sound()) return 0;
    if (head >= 128) {
      for (u32 i = 0; i < head - 127; i++) weights[i] = stored.p[i / 2] >> (i % 2 ? 0 : 4) & 15;
      return head - 127;
    }
    const u32 log = read_shares(stored, 6, LONGEST_CODE + 1, shares);
    if (!log) return 0;
    for (u32 i = 0; i <= LONGEST_CODE; i++) weights[i] = 0;  // which serve as the extra bits
    spread_states(states, log, shares, LONGEST_CODE + 1, weights);
    Backward stream(stored.rest());
    u32 state = states[stream.take(log)], other = states[stream.take(log)];
    for (u32 count = 0; count < 254 && stream.at >= stream.first;) {
      weights[count++] = (u8)symbol_of(state);
      if (stream.at == stream.first && step_bits(state)) return weights[count] = (u8)symbol_of(other), count + 1;
      const u32 next = states[next_state(state, stream.take(step_bits(state)))];
      state = other, other = next;
    }
    return 0;
  }

  __device__ __noinline__ bool read(Bytes& in, i16* work) {
    const u32 count = read_weights(in, work);
    u32 total = 0;
    for (u32 s = 0; s < count; s++) total += 1u << weights[s] >> 1;
    if (!total || (bits = high_bit(total) + 1) > LONGEST_CODE) return false;
    const u32 last = (1 << bits) - total;  // the last weight is what fills the table
    if (last & (last - 1)) return false;
    weights[count] = (u8)(high_bit(last) + 1);
    // Codes go by rising weight. work becomes where those of each start.
    for (u32 w = 0; w <= bits + 1; w++) work[w] = 0;
    for (u32 s = 0; s <= count; s++) work[weights[s] + 1] += (i16)(1u << weights[s] >> 1);
    if (!work[2]) return false;
    for (u32 w = 1; w <= bits; w++) work[w + 1] += work[w];
    for (u32 s = 0; s <= count; s++) {
      const u32 w = weights[s], start = work[w], span = 1u << w >> 1;
      for (u32 i = 0; i < span; i++) entries[start + i] = (u16)(s | (bits + 1 - w) << 8);
      work[w] = (i16)(start + span);
    }
    return true;
  }

  // One lane decodes a whole stream.
  __device__ __forceinline__ bool decode(Bytes in, u8* out, u32 count) const {
    Backward stream(in);
    const u32 unused = 32 - bits;
    for (u32 i = 0; i < count; i += 2) {
      const u32 word = stream.from(stream.at - 32), one = entries[word >> unused], two = entries[word << (one >> 8) >> unused];
      out[i] = (u8)one, stream.at -= (int)(one >> 8);
      if (i + 1 < count) out[i + 1] = (u8)two, stream.at -= (int)(two >> 8);
    }
    return stream.at == stream.first;
  }
};

}  // namespace gqe
