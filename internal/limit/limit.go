// Package limit holds the sizes past which work is refused, for the parts of gqe that must agree on them. docs/limits.md states
// them. It is one of the engine's insides, and has no state.
package limit

const (
	// Text is the bytes of a SQL text or a Substrait plan.
	Text = 256 << 20
	// Tokens is those of one statement, or the fields of a Substrait plan. Each becomes a node many times its own size.
	Tokens = 10_000_000
	// Nodes is the size of a plan with each shared part written out.
	Nodes = 5_000_000
	// Depth is the height of a tree, so that no recursive pass over it runs out of stack.
	Depth = 1000
	// Columns is those of one result or subquery. Each may take three of the 65,536 buffers of a message between ranks.
	Columns = 20_000
	// KernelSteps is the length of a program that is compiled for a GPU. NVRTC's time grows with its square or worse, and at this
	// length is already tens of seconds.
	KernelSteps = 5000
	// Queued is the queries that wait for their turn in one engine.
	Queued = 10_000
	// Connections is those that a server serves at once.
	Connections = 4096
)

// NodesFor is the size of plan that a text of so many bytes can fairly mean.
func NodesFor(bytes int) int { return min(100_000+20*bytes, Nodes) }
