// Package gpu is the pipeline.Device that runs on an NVIDIA card. It is one of the engine's insides and may change in
// any release.
//
// Each program becomes one kernel (package codegen), compiled for the card found (package cuda). A launch never grows
// what it writes into: if the output, a group table or the room for new strings proves too small, its work is thrown away
// and its rows run again with more room, or fewer at a time. So no row is ever counted twice.
//
// All work goes in order on one stream, which is why a buffer can be released, and used again, while kernels that read it
// are still queued. A Device is safe to use concurrently.
package gpu
