// Package launch brings together the ranks of a fixed job: children that rank 0 starts, or the processes that mpirun or srun
// started. It is one of the engine's insides.
//
// Either way rank 0 learns the others' addresses, and they learn its Welcome. The package owns no buffers. A Children is safe
// to use concurrently.
package launch

import "encoding/json"

// Welcome is what rank 0 tells another rank. It never passes through arguments or variables, which other users may see.
type Welcome struct {
	Secret string
	Leader string          // rank 0's address
	Config json.RawMessage // the caller's
	Place  Place
}

// Place is where a rank stands among those on its host.
type Place struct{ Index, Count int }
