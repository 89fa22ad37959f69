// Package simd has the CPU device's hottest loops: tests on narrow columns, and selection vectors. Each is written in
// portable Go, and again in AVX2 assembly, which takes the leading whole blocks of rows where the processor has it.
//
// The functions touch only the slices that they are given, keep nothing, and may run concurrently.
package simd
