// Package extension is what gqe adds to Substrait: the types and functions of gqe.yaml, the messages of gqe.proto, and
// the table of standard functions that mean the same as gqe's. It is one of the engine's insides.
//
// gqe.yaml is written from the declarations in package functions:
//
//	go test ./substrait/extension -run TestYAML -update
//
// The package owns no buffers, and everything in it may run concurrently.
package extension

//go:generate protoc --go_out=. --go_opt=paths=source_relative gqe.proto

// URN names gqe.yaml in a plan.
const URN = "extension:io.gqe:gqe"
