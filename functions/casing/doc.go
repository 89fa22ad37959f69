// Package casing changes the case of text by Unicode's full mappings, in which one character may become several and a sigma
// depends on its neighbours. It also writes its tables for cuda/recase.cuh. It is one of the engine's insides.
//
// The tables are made on first use and never change, so everything may run concurrently. It owns no buffers.
package casing
