// Package discover reports what a machine has for running queries on a GPU, and how to mend what it lacks. It is one of the
// engine's insides.
//
// Cards are listed through the driver, which obeys CUDA_VISIBLE_DEVICES. NVML does not, so its readings are matched to them
// by UUID. It needs Linux and cgo; other builds ask the driver for free memory and go without the rest.
//
// The package keeps no buffers and no state. Run one Survey at a time, since go-nvml has state of its own.
package discover
