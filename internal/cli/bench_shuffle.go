package cli

import (
	"encoding/json"
	"errors"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe/internal/bench/shuffling"
	"github.com/gqe/gqe/internal/engine"
)

// shuffleBenchmark is the flags of bench shuffle. The short ones are those of RapidsMPF's bench_shuffle.
type shuffleBenchmark struct {
	shuffling.Options
	worker         bool
	rows, limitMiB int
	sweep, profile bool
	json, svg      string
}

func newBenchShuffleCommand() *cobra.Command {
	b := shuffleBenchmark{rows: 1 << 22}
	b.Workload = shuffling.Workload{Ranks: 1, Columns: 10, Inputs: 1, Outputs: 8}
	b.Communicator, b.Warmups, b.Runs, b.Device = shuffling.Single, 1, 3, engine.Auto
	cmd := &cobra.Command{
		Use:   "shuffle",
		Short: "Time the shuffle, with and without a memory limit",
		Long: `Make a table of 32-bit integers on each rank, hash its rows into partitions, and make each partition whole.
Under a limit, as much input as fits starts on the device and the rest a tier down. Counts, checksums and routing
are checked outside the timed part. Throughput is all ranks' bytes over the slowest rank's time.`,
		Example: `  gqe bench shuffle -c 10 -n 536870912 -o 8 -s
  gqe bench shuffle -c 10 -n 536870912 -o 8 -s --sweep --svg curve.svg
  gqe bench shuffle --ranks 2 -C ipc -n 268435456 -s
  gqe bench shuffle --device cpu --ranks 4 -l 128 -x`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if b.worker {
				return shuffling.Work(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
			}
			if err := b.settle(cmd); err != nil {
				return usageError{err}
			}
			return b.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.VarP(choiceFlag(&b.Communicator, "single", "inprocess", "ipc", "flight"), "communicator", "C",
		"how ranks talk: as goroutines (the default for several), or as processes over CUDA IPC or Arrow Flight")
	flags.BoolVar(&b.worker, "as-rank", false, "be one rank of a benchmark that another process runs")
	flags.Lookup("as-rank").Hidden = true
	flags.Var(countFlag(&b.Ranks, 1, 256), "ranks", "ranks; processes take the GPUs in turn, and share them if there are fewer")
	flags.VarP(countFlag(&b.Columns, 1, 256), "columns", "c", "columns, of which the first is the key")
	flags.VarP(countFlag(&b.rows, 1, math.MaxInt>>24), "rows", "n", "rows for each rank")
	flags.VarP(countFlag(&b.Inputs, 1, 1<<16), "input-partitions", "p", "tables that a rank's rows start in")
	flags.VarP(countFlag(&b.Outputs, 1, 256), "output-partitions", "o", "partitions that each rank ends with")
	flags.VarP(countFlag(&b.Warmups, 0, 100_000), "warmups", "w", "runs that are not timed")
	flags.VarP(countFlag(&b.Runs, 1, 100_000), "runs", "r", "timed runs, of which the median is reported")
	flags.VarP(choiceFlag(&b.Allocator, "pool", "arena", "cuda"), "allocator", "m",
		"take memory in slabs, all at once, or buffer by buffer (default arena under a limit or with ipc, otherwise pool)")
	flags.VarP(countFlag(&b.limitMiB, 0, 1<<30), "limit", "l", "each rank's device memory in MiB, or host memory on the CPU; 0 is no limit")
	flags.BoolVarP(&b.Discard, "discard", "s", false, "drop each output partition once it is whole")
	flags.BoolVarP(&b.profile, "memory-profile", "x", false, "show the peak of each reservation")
	flags.BoolVarP(&b.Partitioned, "partitioned", "g", false, "partition the input before the clock starts")
	flags.BoolVar(&b.Chunked, "chunked", false, "bring each partition's chunks to the device together, but do not copy them into contiguous columns")
	flags.BoolVar(&b.sweep, "sweep", false, "run with no limit, and then with limits from 1.6 down to 0.6 times the input")
	flags.StringVar(&b.json, "json", "", "write the figures to `FILE` as JSON; - is standard output, in place of the table")
	flags.StringVar(&b.svg, "svg", "", "draw throughput against the limit in `FILE`")
	flags.Var(choiceFlag(&b.Device, "auto", "gpu", "cpu"), "device", "where to compute; gpu fails rather than use the CPU")
	flags.Var(countFlag(&b.Threads, 0, 4096), "threads", "CPU threads for each rank; 0 shares out the cores")
	flags.Var(sizeFlag(&b.HostMemory), "host-memory", "each rank's host memory budget (default a share of 4/5 of all)")
	flags.Var(sizeFlag(&b.SpillLimit), "spill-limit", "each rank's disk budget (default most of what is free)")
	flags.StringVar(&b.SpillDir, "spill-dir", "", "spill into `DIR` (default a temporary folder)")
	return cmd
}

// settle turns the flags into options, and refuses those that contradict each other.
func (b *shuffleBenchmark) settle(cmd *cobra.Command) error {
	b.Rows, b.Limits = int64(b.rows), []int64{int64(b.limitMiB) << 20}
	switch {
	case b.Ranks > 1 && b.Communicator == shuffling.Single && cmd.Flags().Changed("communicator"):
		return errors.New("-C single has one rank; use -C inprocess with --ranks")
	case b.Communicator == shuffling.IPC && b.Device == engine.CPU:
		return errors.New("-C ipc needs a GPU; use -C flight with --device cpu")
	case b.sweep && b.limitMiB > 0:
		return errors.New("--sweep chooses its own limits; leave out -l")
	case b.json == "-" && b.svg == "-":
		return errors.New("--json and --svg cannot both go to standard output")
	case b.sweep:
		b.Limits = b.Sweep()
	}
	if b.Ranks > 1 && b.Communicator == shuffling.Single {
		b.Communicator = shuffling.InProcess
	}
	return b.Check()
}

func (b *shuffleBenchmark) run(cmd *cobra.Command) error {
	// Files are opened first, so that a mistyped path does not cost a long benchmark.
	figures, err := openDestination(cmd, b.json)
	if err != nil {
		return err
	}
	defer figures.discard()
	curve, err := openDestination(cmd, b.svg)
	if err != nil {
		return err
	}
	defer curve.discard()

	if b.Communicator.Processes() {
		self, err := os.Executable()
		if err != nil {
			return err
		}
		b.Worker = []string{self, "bench", "shuffle", "--as-rank"}
	}
	p := newProgress(cmd.ErrOrStderr())
	b.Progress, b.Notice = p.report, p.notice
	report, err := shuffling.Run(cmd.Context(), b.Options)
	if p.stop(); err == nil && b.json != "" {
		encoder := json.NewEncoder(figures)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(report)
	}
	if err == nil && b.svg != "" {
		err = report.WriteSVG(curve)
	}
	if err != nil {
		return err
	}
	if err := errors.Join(figures.commit(), curve.commit()); err != nil || b.json == "-" || b.svg == "-" {
		return err
	}
	return report.WriteTable(cmd.OutOrStdout(), b.profile)
}
