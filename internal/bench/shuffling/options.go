package shuffling

import (
	"fmt"

	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/internal/engine"
	"github.com/gqe/gqe/pipeline"
)

// Workload is what each rank does.
type Workload struct {
	Ranks   int   `json:"ranks"`
	Columns int   `json:"columns"` // the first is the key
	Rows    int64 `json:"rows_per_rank"`
	Inputs  int   `json:"input_partitions"`  // the tables in which a rank's rows start
	Outputs int   `json:"output_partitions"` // for each rank
	// Discard drops each partition once it is whole. Otherwise they are all kept, within the budgets.
	Discard bool `json:"discard_output"`
	// Chunked takes a partition to be whole once all its chunks are on the device, without copying them into contiguous columns.
	Chunked bool `json:"chunked_output"`
	// Partitioned routes the rows before the clock starts.
	Partitioned bool `json:"partitioned_before_clock"`
}

// Communicator is how ranks talk.
type Communicator string

// The communicators.
const (
	Single    Communicator = "single"
	InProcess Communicator = "inprocess" // ranks are goroutines; the default for several
	IPC       Communicator = "ipc"       // ranks are processes that read each other's device memory
	Flight    Communicator = "flight"    // ranks are processes that send everything over loopback
)

// Processes reports whether each rank is a process.
func (c Communicator) Processes() bool { return c == IPC || c == Flight }

// Options says what to run, and on what.
type Options struct {
	Workload
	Communicator Communicator
	// Worker is the command that runs Work, where ranks are processes.
	Worker        []string
	Warmups, Runs int
	// Limits are the budgets to try for the tier that a rank computes in. 0 is none.
	Limits []int64

	Device  engine.Device
	Threads int
	// Allocator, if empty, is an arena under a limit or with IPC, and slabs otherwise.
	Allocator              gpu.Allocator
	HostMemory, SpillLimit int64 // for each rank
	SpillDir               string
	Driver                 cuda.Driver `json:"-"` // in place of the real card

	// Progress, if set, is told of each run as it starts.
	Progress func(what string, done, total int64) `json:"-"`
	// Notice, if set, is told why Auto uses the CPU though there is a GPU.
	Notice func(string) `json:"-"`
}

const valueBytes = 4

func (w Workload) rowBytes() int64 { return valueBytes * int64(w.Columns) }

// Bytes is the size of one rank's input.
func (w Workload) Bytes() int64 { return w.Rows * w.rowBytes() }

func (w Workload) partitions() int { return w.Outputs * w.Ranks }

// Check says what is wrong with the workload, if anything.
func (w Workload) Check() error {
	switch {
	case min(w.Ranks, w.Columns, w.Inputs, w.Outputs) < 1 || w.Rows < 1:
		return fmt.Errorf("the ranks, columns, rows and partitions must each be at least 1; got %+v", w)
	case w.partitions() > pipeline.MaxPartitions:
		return fmt.Errorf("%d ranks with %d output partitions each make more than %d; lower -o or --ranks",
			w.Ranks, w.Outputs, pipeline.MaxPartitions)
	}
	return nil
}

// Sweep is the limits at which the curve is measured: none, and then 32 to 12 GiB for 20 GiB of input, or in proportion.
func (w Workload) Sweep() []int64 {
	limits := []int64{0}
	for fifths := int64(8); fifths >= 3; fifths-- {
		limits = append(limits, w.Bytes()*fifths/5)
	}
	return limits
}
