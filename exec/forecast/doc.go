// Package forecast predicts how much memory a staged plan will use in each tier, and how much it will spill. It plays the
// plan through with sizes in place of rows, under the rules that package operators exports. It is one of the engine's
// insides and may change in any release.
//
// It reads no rows and owns no buffers. A Model is used by one goroutine at a time.
package forecast
