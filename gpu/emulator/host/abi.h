// What a compiled kernel and the fiber runtime both know. It includes nothing, since every kernel pays to parse it.

namespace emu {

struct Dim {
  unsigned x, y, z;
};

enum Collective { SYNC, BALLOT, ALL, MATCH, SHUFFLE, SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_XOR, ADD, MIN, MAX, AND, OR };

// Describes one kernel to the runtime.
struct Entry {
  void (*run)(const void* params);
  unsigned long param_bytes, max_threads;
  char *shared_begin, *shared_end;  // the static shared arrays of the kernel's whole module
};

}  // namespace emu

#pragma GCC visibility push(default)
extern "C" {
extern emu::Dim threadIdx, blockIdx, blockDim, gridDim;
extern unsigned long long* dynamic_shared;

// Waits for the block's other threads, and returns how many of them passed a true vote.
int emu_barrier(int vote);
// Waits for the other lanes of mask, and returns this lane's result.
unsigned long long emu_collective(emu::Collective op, unsigned mask, unsigned long long value, int lane = 0, int width = 32);
// Lets the block's other threads run.
void emu_sleep();
}
#pragma GCC visibility pop
