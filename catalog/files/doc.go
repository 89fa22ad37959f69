// Package files picks the reader for a list of paths, by their names and their first bytes. It is one of the engine's insides.
//
// An Opener keeps what came from pipes until it is closed, and each Source keeps what it decompressed until that is. An Opener
// may be used concurrently.
package files
