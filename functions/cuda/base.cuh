// The types that all device code shares. NVRTC has no standard headers, so nothing here includes any.

typedef signed char i8;
typedef unsigned char u8;
typedef short i16;
typedef unsigned short u16;
typedef int i32;
typedef unsigned int u32;
typedef long long i64;
typedef unsigned long long u64;
typedef __int128 i128;
typedef unsigned __int128 u128;

#define GQE_FN static __device__ __forceinline__
// For large or rarely run functions, which would otherwise cost compile time and registers at every call.
#define GQE_COLD static __device__ __noinline__

// A view of UTF-8 bytes. Whole aligned 8-byte words that overlap it, and 16 bytes past its end, may be read unless it is
// empty, in which case p may be null.
struct Str {
  const u8* p;
  i64 n;
};

namespace gqe {

// What a launch tells the host, and the host tells a launch.
struct Control {
  u32 stop;   // nonzero ends the launch early; the bits below say why
  u32 fault;  // the number, plus one, of a step that failed
  u64 rows;   // output rows wanted so far, which may pass the room for them
  u64 arena_used;
  u64 arena_size;
  u8* arena;
};

enum : u32 { STOP_CANCELLED = 1, STOP_FAULT = 2, STOP_ARENA_FULL = 4, STOP_TABLE_FULL = 8 };

// Lets a function fail its row or make a string.
struct Call {
  Control* control;
  u32 step;
  bool* failed;  // if set, a row that fails only sets this

  // Passed by value to a function that is not inlined, NVRTC 13.0 replaces it with the kernel's first parameters.
  Call(const Call&) = delete;

  // Fails the row. The function must still return, with any value; a Str must be readable.
  __device__ void fail() const {
    if (failed) {
      *failed = true;
      return;
    }
    atomicCAS(&control->fault, 0u, step + 1);
    atomicOr(&control->stop, (u32)STOP_FAULT);
  }

  // Room for n bytes, or null if there is none: then return an empty Str, and the host runs the rows again.
  __device__ u8* alloc(i64 n) const {
    u64 at = atomicAdd(&control->arena_used, (u64)n);
    if (at + (u64)n <= control->arena_size) return control->arena + at;
    atomicOr(&control->stop, (u32)STOP_ARENA_FULL);
    return nullptr;
  }
};

// The 8 bytes at p, at any alignment, with the first in the low bits.
GQE_FN u64 load8(const u8* p) {
  const u64* word = (const u64*)((u64)p & ~7ull);
  u32 shift = ((u32)(u64)p & 7) * 8;
  return shift ? word[0] >> shift | word[1] << (64 - shift) : word[0];
}

// The first min(n, 8) bytes at p, padded with zeros. n is above zero.
GQE_FN u64 load_upto8(const u8* p, i64 n) { return n >= 8 ? load8(p) : load8(p) & ((1ull << (n * 8)) - 1); }

// Negative, zero or positive as the n bytes at a are below, equal to or above those at b.
GQE_FN int compare_bytes(const u8* a, const u8* b, i64 n) {
  for (i64 i = 0; i < n; i += 8) {
    u64 x = load_upto8(a + i, n - i), y = load_upto8(b + i, n - i);
    if (x != y) {
      int shift = (__ffsll((i64)(x ^ y)) - 1) & ~7;
      return (int)(x >> shift & 255) - (int)(y >> shift & 255);
    }
  }
  return 0;
}

GQE_FN int compare(Str a, Str b) {
  int order = compare_bytes(a.p, b.p, a.n < b.n ? a.n : b.n);
  return order ? order : (a.n > b.n) - (a.n < b.n);
}

GQE_FN bool equal(Str a, Str b) { return a.n == b.n && compare_bytes(a.p, b.p, a.n) == 0; }

}  // namespace gqe
