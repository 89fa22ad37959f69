// Package codegen turns a pipeline.Program into one CUDA kernel. It is one of the engine's insides.
//
// It only strings together calls into package device and the functions' headers. Every address and constant is a
// parameter, never text, so a query cannot inject code and one compiled kernel serves every value. It allocates nothing
// on the card and keeps no state between calls.
package codegen
