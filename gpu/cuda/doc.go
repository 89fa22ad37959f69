// Package cuda drives one NVIDIA card through the CUDA driver API, and compiles kernels with NVRTC. Both libraries are
// loaded at run time, so building needs only Go. It is one of the engine's insides.
//
// Device memory belongs to whoever allocated it, until Free. Host slices passed to a Driver are never kept past the call.
// An open card also holds 33 MiB of pinned host memory, which no budget counts. Everything here is safe for concurrent use.
package cuda
