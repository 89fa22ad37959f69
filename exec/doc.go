// Package exec runs one rank's stages in order, joins them through the shuffle, brings the result to the host and keeps
// the statistics. It is one of the engine's insides and may change in any release.
//
// Run owns every intermediate batch and frees it as soon as its last reader has it, or on any error. Any number of Runs
// may share a device.
package exec
