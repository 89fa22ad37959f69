// Package codecache keeps compiled kernels, in memory and on disk, for the real driver and for the emulator. It is one of
// the engine's insides.
//
// Everything here is safe for concurrent use, and several processes may share one folder. Slices passed in are not kept.
package codecache
