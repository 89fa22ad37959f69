package cuda

import "context"

// Driver is one card. It is safe to use from any goroutine. All work goes in order on one stream unless noted. Moving no
// bytes, or launching no blocks, does nothing. Once a kernel has faulted, all later work fails.
type Driver interface {
	// Info describes the card. FreeMemory is what was free when the driver was opened.
	Info() Info

	// Allocate and Free make a Driver a memory.Allocator. Free waits for earlier work.
	Allocate(size int64) (uintptr, error)
	Free(addr uintptr, size int64)

	// Write copies src to the card, after earlier work and before later work. src may be reused on return.
	Write(dst uintptr, src []byte) error
	// Read waits for earlier work, reports its errors, and fills dst.
	Read(dst []byte, src uintptr) error
	// Copy copies between ranges of the card that do not overlap. It does not wait.
	Copy(dst, src uintptr, size int64) error
	// Fill sets size bytes to value. It does not wait.
	Fill(dst uintptr, value byte, size int64) error
	// Transfer copies spans of host memory, which lie outside the Go heap, to or from the card, and waits for them. It comes
	// after earlier work but on a stream of its own, so later work and transfers the other way overlap with it.
	Transfer(toCard bool, spans []Span) error
	// Intake starts copies to the card that come after the work queued so far, and in no order with later work.
	Intake(senders int) (Intake, error)
	// Pin and Unpin make a Driver a memory.Pinner. Transfers of pinned memory are several times faster.
	Pin(addr uintptr, size int64) error
	Unpin(addr uintptr)
	// Interrupt writes a word at once, on another stream, even while a kernel runs. It is how running kernels are stopped.
	// It overtakes queued work, so a Write or Fill of the same word that is still queued will undo it.
	Interrupt(dst uintptr, value uint32) error

	// Export names an allocation, by the address that Allocate gave, to other processes. It must not be freed while one has
	// it mapped. Their work is in no order with this Driver's.
	Export(addr uintptr) (Handle, error)
	// Import maps another process's allocation, which copies and kernels can then read. It fails if the two cards have no
	// peer access. Unimport waits for earlier work, and unmaps it.
	Import(h Handle) (uintptr, error)
	Unimport(addr uintptr)

	// Load compiles source, or takes it from the memory or disk cache, and loads it. Concurrent calls compile in parallel,
	// and the same source only once. It returns as soon as ctx is cancelled. A module lasts until Close.
	Load(ctx context.Context, source string) (Module, error)
	// Launch starts a kernel whose one parameter is a struct passed by value, of which params is the bytes. It does not
	// wait, and params may be reused on return. sharedBytes of dynamic shared memory may go up to Info.SharedPerBlock, less
	// what the kernel declares statically.
	Launch(k Kernel, blocks, threads int, sharedBytes int, params []byte) error
	// Occupancy is how many blocks of this shape one multiprocessor runs at once; zero if such a block does not fit.
	Occupancy(k Kernel, threads, sharedBytes int) (blocksPerMultiprocessor int, err error)

	// Synchronize waits for earlier work and reports its errors.
	Synchronize() error
	// Close waits for earlier work and releases the card. Free every allocation first.
	Close() error
}

// Span is bytes on the host, and the address of as many on the card.
type Span struct {
	Card uintptr
	Host []byte
}

// Intake is many small copies to the card, from numbered senders that may call at once.
type Intake interface {
	// Send starts a copy of some bytes, which lie outside the Go heap, and waits for the sender's copy before this one.
	Send(sender int, s Span) error
	// Close waits for all the copies.
	Close() error
}

// Info describes a card.
type Info struct {
	Name            string
	UUID            string // as nvidia-smi prints it: GPU-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx
	Major, Minor    int    // compute capability
	Multiprocessors int
	SharedPerBlock  int64 // the most shared memory that a block can opt in to
	Bandwidth       int64 // of its memory, in bytes a second
	CacheBytes      int64 // of the L2 cache
	TotalMemory     int64
	FreeMemory      int64
	Emulated        bool
}

// Module is a compiled and loaded source.
type Module interface {
	// Kernel finds an extern "C" __global__ function. Asking again costs a map lookup.
	Kernel(name string) (Kernel, error)
}

// Kernel is an opaque handle, valid only with the Driver that loaded it.
type Kernel interface {
	// Name is the function's name in its source.
	Name() string
}

// MaxParamBytes is the size of the largest struct that a kernel can take. Before CUDA 12.1 or compute capability 7.0 the
// limit is 4,096.
const MaxParamBytes = 32764
