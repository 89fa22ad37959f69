// Package ipc reads Arrow IPC files and streams. It is one of the engine's insides.
//
// A stream can be decoded only in order, so each batch is validated and converted once, when its table opens. The columns
// then wait in parcels, which spill as the host's budget runs short, until the Source is closed. It may be read concurrently.
package ipc
