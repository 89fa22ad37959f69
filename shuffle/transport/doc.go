// Package transport carries a shuffle's messages between processes. It is one of the engine's insides.
//
// A Node lasts as long as its process, and gives a shuffle.Communicator for each Attempt at a job. It keeps one Arrow Flight
// exchange open to each peer that it sends to, shared by all attempts and channels. A stream starts with a challenge on the
// cluster's secret, has a checksum on every frame, and carries heartbeats both ways.
//
// Between ranks on one host whose GPUs can map each other's memory, the stream carries only the places of device buffers:
// the receiver reads them where they lie, and the sender holds them until it hears that this is done. All other buffers
// cross the stream in frames, and wait in the receiver's Tiers, where they count against its budgets and may spill. Outside
// the budgets are the headers, and a few frames for each busy stream.
//
// Everything here is safe for concurrent use. Close the attempts, then the Node, then the server, pools and card.
package transport
