// What a lambda needs to compute a list at a time. The functions that map a kernel over lists are generated.
// Needs: packed.cuh

namespace gqe {
namespace packed {

GQE_FN bool is_failed(Str element) { return element.n && element.p[0] == FAILED; }
GQE_FN bool is_nested(Str element) { return element.n && element.p[0] == OPEN; }

GQE_FN void read(const Call&, Str element, bool& v) { v = is_true(element); }
GQE_FN void read(const Call&, Str element, i64& v) { v = int_of(element); }
GQE_FN void read(const Call&, Str element, i128& v) { v = wide_of(is_nested(element) ? skip(inside(element), 1) : element); }
GQE_FN void read(const Call&, Str element, double& v) { v = float_of(element); }
GQE_FN void read(const Call& call, Str element, Str& v) { v = is_nested(element) ? inside(element) : text_of(call, element); }

template <class T>
GQE_FN T read(const Call& call, Str element) {
  T v;
  read(call, element, v);
  return v;
}

// Takes one element's arguments from their lists, and finds whether it is to be computed.
struct Element {
  bool reached, failed = false, null = false;

  __device__ explicit Element(Str flag) : reached(is_true(flag)) {}

  __device__ Str take(Str& list) {
    const Str argument = next(list);
    failed |= is_failed(argument), null |= is_null(argument);
    return argument;
  }

  // Writes the result of an element that is not computed.
  __device__ bool skipped(Writer& w) const {
    if (reached && !failed && !null) return false;
    w.byte(reached && failed ? FAILED : NIL);
    return true;
  }
};

}  // namespace packed

GQE_COLD Str choose_elements(const Call& call, Str conditions, Str thens, Str otherwises) {
  return packed::write(call, [&](packed::Writer& w) {
    Str then{}, otherwise{};
    for (Str c = conditions, a = thens, b = otherwises; c.n;) {
      const Str condition = packed::next(c);
      if (a.n) then = packed::next(a);
      if (b.n) otherwise = packed::next(b);
      w.element(packed::is_true(condition) ? then : packed::is_failed(condition) ? condition : otherwise);
    }
  });
}

GQE_COLD Str mark_nulls(const Call& call, Str list) {
  return packed::rewrite(call, list, [](packed::Writer& w, Str element) {
    packed::is_failed(element) ? w.bytes(element) : w.put(packed::is_null(element));
  });
}

GQE_COLD Str forget_failures(const Call& call, Str list) {
  return packed::rewrite(call, list, [](packed::Writer& w, Str element) { w.element(packed::is_failed(element) ? Str{} : element); });
}

}  // namespace gqe
