// Runs the programs of the Go package regex, which describes them.
// Needs: draft.cuh

namespace gqe {
namespace regex {

enum : u32 { CLASSES, WIDTH, GROUPS, GLOBAL, RANGES, KINDS, TABLE, ACTIONS, CLOSURES, ACCEPTS, STARTS, ASCII = STARTS + 4 };
enum : u32 { EDGE = 0, TRACKED = 15, MATCHED = 0xFFFFFFFF };

// A program, which like any string may lie at any address.
struct Program {
  const u32* words;
  u32 shift;

  __device__ Program(Str s) : words((const u32*)((u64)s.p & ~3ull)), shift(((u32)(u64)s.p & 3) * 8) {}
  __device__ u32 operator[](u32 i) const { return shift ? words[i] >> shift | words[i + 1] << (32 - shift) : words[i]; }

  // The class of the character at an offset, which may be the end, and its size.
  __device__ Rune class_at(Str s, i64 at) const {
    const Program& p = *this;
    if (at == s.n) return {(i32)p[CLASSES] - 1, 1};
    if (s.p[at] < 0x80) return {(i32)p[ASCII + s.p[at]], 1};
    const Rune r = decode(s, at);
    const u32 ranges = p[RANGES] + 1;
    u32 lo = 0;
    for (u32 hi = p[ranges - 1]; hi - lo > 1;) {
      const u32 middle = (lo + hi) / 2;
      (p[ranges + 2 * middle] <= (u32)r.code ? lo : hi) = middle;
    }
    return {(i32)p[ranges + 2 * lo + 1], r.size};
  }
};

struct Span {
  i32 start, end;

  __device__ Str of(Str s) const { return start < 0 ? Str{} : part(s, start, end); }
  __device__ Span tagged(u32 tags, i64 at) const { return {tags & 1 ? (i32)at : start, tags & 2 ? (i32)at : end}; }
};

struct Match {
  Span span;
  bool found;
};

template <class T>
GQE_FN void exchange(T& a, T& b) {
  const T was = a;
  a = b, b = was;
}

GQE_COLD Match run_dfa(Program p, u32* scratch, Str s, i64 at, u32 before, u32 shift) {
  Match best{{-1, -1}, false};
  Span *now = (Span*)scratch, *next = now + p[WIDTH];
  now[0] = best.span;
  const u32 cells = p[TABLE], actions = p[ACTIONS];
  for (u32 row = p[STARTS + before]; row;) {
    const Rune c = p.class_at(s, at);
    const u32 cell = p[cells + row + c.code];
    if (cell >> 16) {
      const u32 action = actions + (cell >> 16), ending = p[action], count = p[action + 2];
      if (ending) best = {now[ending - 1].tagged(p[action + 1] >> shift, at), true};
      for (u32 i = 0; i < count; i++) next[i] = now[p[action + 3 + 2 * i]].tagged(p[action + 4 + 2 * i] >> shift, at);
      exchange(now, next);
    }
    at += c.size, row = cell & 0xFFFF;
  }
  return best;
}

GQE_COLD Match simulate(Program p, u32* scratch, Str s, i64 at, u32 before, u32 shift) {
  const u32 width = p[WIDTH], stride = (p[CLASSES] + 31) / 32, closures = p[CLOSURES], accepts = p[ACCEPTS];
  Match best{{-1, -1}, false};
  Span *now = (Span*)scratch, *next = now + width;
  u32 *nodes = scratch + 4 * width, *next_nodes = nodes + width, *position = next_nodes + width;
  now[0] = best.span, nodes[0] = 0;
  for (u32 count = 1; count > 0;) {
    const Rune c = p.class_at(s, at);
    const u32 after = p[p[KINDS] + c.code];
    u32 added = 0;
    for (u32 i = 0; i < count; i++) {
      const u32 paths = p[closures + (nodes[i] * 4 + before) * 4 + after];
      for (u32 j = paths + 1, end = j + 2 * p[paths]; j < end; j += 2) {
        const u32 target = p[j];
        const Span span = now[i].tagged(p[j + 1] >> shift, at);
        if (target == MATCHED) {
          best = {span, true}, count = 0;
          break;
        }
        const bool known = position[target] < added && next_nodes[position[target]] == target;
        if (!known && p[accepts + target * stride + c.code / 32] >> c.code % 32 & 1) {
          position[target] = added, next_nodes[added] = target, next[added++] = span;
        }
      }
    }
    exchange(now, next), exchange(nodes, next_nodes);
    count = added, before = after, at += c.size;
  }
  return best;
}

struct Matcher {
  Program p;
  Str s;
  u32* scratch;
  Scratch room;

  __device__ Matcher(const Call& call, Str program, Str text) : p(program), s(text) {
    const u32 width = p[WIDTH];
    scratch = room.take(call, (p[TABLE] ? 4 : 7) * width);
    // Any positions would do, but a sanitizer would report reading those that were never written.
    for (u32 i = 0; scratch && !p[TABLE] && i < width; i++) scratch[6 * width + i] = 0;
  }

  // Finds nothing if there is no room to search in.
  __device__ __noinline__ Match find(i64 from, i64 group) const {
    if (!scratch) return {{-1, -1}, false};
    i64 last = from - 1;
    while (last > 0 && continues(s.p[last])) last--;
    const u32 before = from == 0 ? EDGE : p[p[KINDS] + p.class_at(s, last).code];
    return p[TABLE] ? run_dfa(p, scratch, s, from, before, 2 * group) : simulate(p, scratch, s, from, before, 2 * group);
  }

  // Visits each match, but for the empty ones that touch the one before, for as long as visit gives true.
  template <class Visit>
  __device__ void each(Visit visit) const {
    for (i64 at = 0, last_end = -1; at <= s.n;) {
      const Match whole = find(at, 0);
      if (!whole.found || (whole.span.end != last_end && !visit(whole.span))) return;
      at = whole.span.end == last_end ? next_char(s, at) : last_end = whole.span.end;
    }
  }

  __device__ Span group_of(Span whole, i64 group) const { return group ? find(whole.start, group).span : whole; }
};

}  // namespace regex
}  // namespace gqe
