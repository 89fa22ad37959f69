// Package snappy decompresses blocks. It is one of the engine's insides, keeps none of the bytes that it is lent, and may be
// used concurrently.
//
// Pages of numbers are a token every few bytes, of a kind that cannot be predicted. The library's decoder branches on that
// kind, and this one does not. The library still decodes on other processors, and describes any damage.
package snappy
