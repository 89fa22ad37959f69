// Package layers holds the test that keeps gqe's packages in their order: each imports only from the layers below its own.
// It has no code but that test.
package layers
