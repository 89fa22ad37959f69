// Command libgqe is the engine as a C library, which the Python package loads. gqe.h is its interface. Build it with
//
//	cmd/libgqe/build.sh FOLDER
//
// Without cgo it is an empty program. It is one of the engine's insides: the interface changes with the Python package.
//
// Arrow buffers are shared in both directions. Those that come in are released when the last table that holds them goes, and
// those that go out lie pinned in the Go heap until their consumer releases them. Any thread may call any function.
package main

func main() {}
