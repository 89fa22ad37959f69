// Reading text. This and the parse headers are the twin of the Go package spell, which describes what they accept.

namespace gqe {

GQE_FN bool is_digit(u8 c) { return (u8)(c - '0') < 10; }
GQE_FN bool is_letter(u8 c) { return (u8)((c | 0x20) - 'a') < 26; }
GQE_FN bool is_space(u8 c) { return c == ' ' || (u8)(c - '\t') < 5; }

// The text that is still to be read.
struct Scanner {
  const u8 *at, *end;

  __device__ bool done() const { return at == end; }
  __device__ u8 peek(i64 ahead = 0) const { return ahead < end - at ? at[ahead] : 0; }

  __device__ bool take(char c) {
    if (done() || (is_letter(*at) ? *at | 0x20 : *at) != c) return false;
    at++;
    return true;
  }

  // Reads a word, given in lower case, if it comes next in either case.
  __device__ __noinline__ bool take(const char* word) {
    Scanner s = *this;
    while (*word && s.take(*word)) word++;
    if (!*word) at = s.at;
    return !*word;
  }

  // Whether a word is all that is left.
  __device__ bool is(const char* word) const {
    Scanner s = *this;
    return s.take(word) && s.done();
  }

  __device__ void skip_spaces() {
    while (is_space(peek())) at++;
  }

  // Reads an optional sign, and is true for a minus.
  __device__ bool sign() { return !take('+') && take('-'); }

  // From one digit to `most`; -1 if there is none.
  __device__ i64 number(i32 most) {
    i64 v = is_digit(peek()) ? 0 : -1;
    for (; most > 0 && is_digit(peek()); most--) v = v * 10 + (*at++ - '0');
    return v;
  }

  __device__ i64 millionths() {
    i64 v = 0;
    if (take('.')) {
      for (i32 worth = 100000; is_digit(peek()); worth /= 10) v += worth * (*at++ - '0');
    }
    return v;
  }

  // Counts digits, which may have single underscores between them.
  __device__ i64 digits() {
    i64 count = 0;
    for (; is_digit(peek()); count++) at += 1 + (peek(1) == '_' && is_digit(peek(2)));
    return count;
  }
};

// A scanner of s without the spaces around it.
GQE_FN Scanner scan(Str s) {
  Scanner out{s.p, s.p + s.n};
  out.skip_spaces();
  while (!out.done() && is_space(out.end[-1])) out.end--;
  return out;
}

// v if ok. Otherwise the row fails.
template <class T>
GQE_FN T checked(const Call& call, T v, bool ok) {
  if (!ok) call.fail();
  return ok ? v : T{};
}

}  // namespace gqe
