// Runs a grid: blocks one after another, and a block's threads as fibers on the calling thread. The Go side allows one
// launch at a time in a process, so all state is global.

#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

typedef unsigned u32;
typedef unsigned long long u64;

emu::Dim threadIdx, blockIdx, blockDim, gridDim;
u64* dynamic_shared;

namespace {

constexpr u32 MAX_THREADS = 1024;
constexpr size_t GUARD = 64 << 10;  // a whole number of pages everywhere
constexpr size_t STACK = 256 << 10, SHARED = 256 << 10;
constexpr int POISON = 0xa5;

struct Thread {
  void* stack;
  emu::Collective op;  // this and the rest describe the collective that it waits in
  u32 mask;
  int lane, width;
  u64 value, result;
};

// Each field is a set of lanes. A live lane in none of the other sets is running.
struct Warp {
  u32 live, ready, asleep, in_collective, at_barrier;
};

Thread threads[MAX_THREADS];
Warp warps[MAX_THREADS / 32];
u32 warp_count, live_count, barrier_count, barrier_votes, barrier_result;

const emu::Entry* kernel;
const void* params;
char* arena;  // dynamic shared memory, then the stacks, each between guards
void* launcher;

volatile bool running;
pthread_t runner;
sigjmp_buf abandon;
char* message;
size_t message_size;

#define FOR_LANES(lane, set) for (u32 rest_ = (set), lane; rest_ && (lane = __builtin_ctz(rest_), true); rest_ &= rest_ - 1)

// Abandons the launch.
[[noreturn]] __attribute__((format(printf, 1, 2))) void fail(const char* format, ...) {
  int used = snprintf(message, message_size, "block %u, thread %u: ", blockIdx.x, threadIdx.x);
  va_list args;
  va_start(args, format);
  vsnprintf(message + used, message_size - used, format, args);
  va_end(args);
  siglongjmp(abandon, 1);
}

// Scheduling.

[[noreturn]] void deadlock() {
  for (u32 w = 0; w < warp_count; w++) {
    FOR_LANES(lane, warps[w].in_collective) {
      threadIdx.x = w * 32 + lane;
      fail("deadlock in a warp intrinsic with mask %08x: lanes %08x are in warp intrinsics, and %08x at __syncthreads",
           threads[threadIdx.x].mask, warps[w].in_collective, warps[w].at_barrier);
    }
  }
  fail("deadlock at __syncthreads");
}

// A warp runs as far as it can before the next starts, and even blocks take their warps from last to first. Between them
// these two orders show up most missing barriers.
u32 next_warp(u32 w) { return (blockIdx.x & 1 ? w + 1 : w + warp_count - 1) % warp_count; }

// Leaves the running fiber, saving it in *from, for one that is ready.
void run_next(void** from) {
  if (live_count == 0) return emu_switch(from, launcher);
  u32 w = threadIdx.x / 32;
  for (u32 tried = 0; !warps[w].ready; tried++) {
    if (tried == warp_count) deadlock();
    w = next_warp(w);
    warps[w].ready |= warps[w].asleep;
    warps[w].asleep = 0;
  }
  threadIdx.x = w * 32 + __builtin_ctz(warps[w].ready);
  warps[w].ready &= warps[w].ready - 1;
  if (void** to = &threads[threadIdx.x].stack; to != from) emu_switch(from, *to);
}

// Barriers and collectives. As on a card, neither waits for a thread that has returned.

void try_barrier() {
  if (barrier_count < live_count) return;
  for (u32 w = 0; w < warp_count; w++) {
    warps[w].ready |= warps[w].at_barrier;
    warps[w].at_barrier = 0;
  }
  barrier_result = barrier_votes;
  barrier_count = barrier_votes = 0;
}

u64 shuffle(const Thread* lanes, u32 group, int lane) {
  const Thread& t = lanes[lane];
  int first = lane & -t.width, last = first + t.width - 1, by = t.lane & 31, from;
  switch (t.op) {
    case emu::SHUFFLE: from = first + (t.lane & (t.width - 1)); break;
    case emu::SHUFFLE_UP: from = lane - by < first ? lane : lane - by; break;
    case emu::SHUFFLE_DOWN: from = lane + by > last ? lane : lane + by; break;
    default: from = (lane ^ by) > last ? lane : lane ^ by;
  }
  return group >> from & 1 ? lanes[from].value : POISON * 0x0101010101010101ull;
}

u64 reduce(const Thread* lanes, u32 group, emu::Collective op) {
  u64 total = op == emu::ADD || op == emu::BALLOT ? 0 : lanes[__builtin_ctz(group)].value;
  FOR_LANES(lane, group) {
    u64 v = lanes[lane].value;
    switch (op) {
      case emu::BALLOT: total |= v << lane; break;
      case emu::ADD: total += v; break;
      case emu::MIN: total = (long long)v < (long long)total ? v : total; break;
      case emu::MAX: total = (long long)v > (long long)total ? v : total; break;
      case emu::OR: total |= v; break;
      default: total &= v;
    }
  }
  return total;
}

// Completes the collective that a lane of warp w waits in, if everyone that it names has arrived at the same one.
void try_collective(u32 w, u32 waiter) {
  Thread* lanes = threads + w * 32;
  emu::Collective op = lanes[waiter].op;
  u32 mask = lanes[waiter].mask, group = mask & warps[w].live;
  if (group & ~warps[w].in_collective) return;
  FOR_LANES(lane, group) {
    if (lanes[lane].op != op || lanes[lane].mask != mask) return;
  }
  if (op == emu::MATCH) {
    FOR_LANES(lane, group) {
      lanes[lane].result = 0;
      FOR_LANES(other, group) lanes[lane].result |= (u64)(lanes[other].value == lanes[lane].value) << other;
    }
  } else if (op >= emu::SHUFFLE && op <= emu::SHUFFLE_XOR) {
    FOR_LANES(lane, group) lanes[lane].result = shuffle(lanes, group, lane);
  } else {
    u64 total = reduce(lanes, group, op);
    FOR_LANES(lane, group) lanes[lane].result = total;
  }
  warps[w].in_collective &= ~group;
  warps[w].ready |= group;
}

void thread_main() {
  kernel->run(params);
  u32 w = threadIdx.x / 32;
  warps[w].live &= ~(1u << threadIdx.x % 32);
  live_count--;
  FOR_LANES(lane, warps[w].in_collective) try_collective(w, lane);
  try_barrier();
  run_next(&threads[threadIdx.x].stack);
}

void run_block(size_t shared_bytes) {
  memset(kernel->shared_begin, POISON, kernel->shared_end - kernel->shared_begin);
  memset(dynamic_shared, POISON, shared_bytes);
  live_count = blockDim.x;
  warp_count = (live_count + 31) / 32;
  barrier_count = barrier_votes = 0;
  for (u32 w = 0; w < warp_count; w++) {
    u32 lanes = live_count - w * 32 >= 32 ? ~0u : (1u << live_count % 32) - 1;
    warps[w] = {lanes, lanes, 0, 0, 0};
  }
  for (u32 t = 0; t < live_count; t++) {
    // Staggered, or every stack's top would compete for the same cache sets.
    threads[t].stack = new_fiber(arena + SHARED + (t + 1) * (GUARD + STACK) - t % 128 * 320, thread_main);
  }
  threadIdx.x = blockIdx.x & 1 ? 0 : live_count - 1;
  run_next(&launcher);
}

// Faults. One in a kernel fails its launch; any other goes to the handler that was there before, which is Go's.

struct sigaction earlier[NSIG];

void on_fault(int signal, siginfo_t* info, void* context) {
  if (!running || !pthread_equal(runner, pthread_self())) return earlier[signal].sa_sigaction(signal, info, context);
  const mcontext_t& registers = ((ucontext_t*)context)->uc_mcontext;
#if defined(__x86_64__)
  char* pc = (char*)registers.gregs[REG_RIP];
#else
  char* pc = (char*)registers.pc;
#endif
  Dl_info in = {"?"};
  dladdr(pc, &in);
  size_t offset = pc - (char*)in.dli_fbase;
  if (signal == SIGSEGV || signal == SIGBUS) fail("illegal address %p, at %#zx in %s", info->si_addr, offset, in.dli_fname);
  fail("%s, at %#zx in %s", signal == SIGFPE ? "integer division by zero, or one that overflows"
       : "misaligned address, shift by the operand's width or more, or __trap", offset, in.dli_fname);
}

bool start() {
  size_t size = GUARD + SHARED + MAX_THREADS * (GUARD + STACK);
  void* mapped = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) return false;
  for (u32 t = 0; t <= MAX_THREADS; t++) {
    static_assert(SHARED == STACK, "shared memory takes the place of one more stack");
    if (mprotect((char*)mapped + GUARD + t * (GUARD + STACK), STACK, PROT_READ | PROT_WRITE)) return false;
  }
  arena = (char*)mapped + GUARD;
  struct sigaction action = {};
  action.sa_sigaction = on_fault;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  sigfillset(&action.sa_mask);
  const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
  for (int signal : faults) {
    sigaction(signal, nullptr, &earlier[signal]);
    sigaction(signal, &action, nullptr);
  }
  return true;
}

}  // namespace

int emu_barrier(int vote) {
  warps[threadIdx.x / 32].at_barrier |= 1u << threadIdx.x % 32;
  barrier_count++;
  barrier_votes += vote != 0;
  try_barrier();
  run_next(&threads[threadIdx.x].stack);
  return barrier_result;
}

u64 emu_collective(emu::Collective op, u32 mask, u64 value, int source, int width) {
  u32 w = threadIdx.x / 32, lane = threadIdx.x % 32, self = 1u << lane;
  if (!(mask & self)) fail("the mask %08x of a warp intrinsic leaves out the calling lane", mask);
  Thread& t = threads[threadIdx.x];
  t = {nullptr, op, mask, source, width, value, 0};
  warps[w].in_collective |= self;
  try_collective(w, lane);
  if (mask == self) {
    warps[w].ready &= ~self;  // it may hold a lock that others spin on, so it keeps running
  } else {
    run_next(&t.stack);
  }
  return t.result;
}

void emu_sleep() {
  warps[threadIdx.x / 32].asleep |= 1u << threadIdx.x % 32;
  run_next(&threads[threadIdx.x].stack);
}

// Runs a kernel to its end. If it fails, error holds why.
extern "C" __attribute__((visibility("default"))) void emu_launch(const emu::Entry* entry, const void* launch_params, u32 blocks,
                                                                   u32 block_threads, size_t shared_bytes, char* error,
                                                                   size_t error_size) {
  message = error, message_size = error_size;
  if (!sigsetjmp(abandon, 1)) {
    if (!arena && !start()) fail("cannot map the threads' stacks");
    kernel = entry, params = launch_params;
    gridDim = {blocks, 1, 1}, blockDim = {block_threads, 1, 1};
    dynamic_shared = (u64*)(arena + SHARED - (shared_bytes + 15) / 16 * 16);  // so that running past its end faults
    runner = pthread_self();
    running = true;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) run_block(shared_bytes);
  }
  running = false;
  fflush(stdout);  // for a kernel's printf
}
