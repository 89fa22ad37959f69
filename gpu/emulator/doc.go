// Package emulator is a cuda.Driver that needs no GPU, so that tests run the real kernels and the real code around them. It
// compiles CUDA C++ with g++, and runs each block's threads as fibers that yield at barriers and warp intrinsics. It is for
// tests only, runs on Linux, and is never linked into the gqe command.
//
// It reports deadlocks, illegal and misaligned addresses, oversized shifts and integer division by zero, and it poisons
// fresh memory. It finds no races and gives no timings. Device memory is host memory, so it does not notice a host address
// passed to a kernel.
//
// A Driver owns what it allocates until Free or Close. It is safe for concurrent use, but a process runs only one kernel at
// a time, whichever Driver launched it.
package emulator
