package cli

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/internal/version"
)

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gqe",
		Short: "gqe runs SQL over Parquet, CSV and JSON files on an NVIDIA GPU, or on the CPU where there is none",
		Long: `gqe runs SQL over Parquet, CSV and JSON files on an NVIDIA GPU, or on the CPU where there is none.
Without a command it is a shell, or runs standard input as a script if that is no terminal.`,
		Example: `  gqe --data warehouse
  gqe sql "select count(*) from 'trips/*.parquet'"
  gqe sql --tpch 1 "select l_returnflag, sum(l_quantity) from lineitem group by 1"`,
		Version:       version.Build(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(newSQLCommand(), newSubstraitCommand(), newExplainCommand(), newServeCommand(), newWorkerCommand(), newGenCommand(), newBenchCommand(), newDoctorCommand())
	root.Flags().Bool("version", false, "print the version") // cobra's own would also take -v
	addShell(root)
	addCompletions(root)
	return root
}

// run runs one command line, and returns its exit code.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(protectComments(args))
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	addCompletionCommand(root)
	cmd, err := execute(ctx, root)
	if err != nil && ctx.Err() != nil {
		err = context.Canceled
	}
	return exitCode(stderr, cmd, err)
}

// execute runs the command that root's arguments name. Any error from before that command starts is one of usage.
func execute(ctx context.Context, root *cobra.Command) (cmd *cobra.Command, err error) {
	defer fault.Recover(&err)
	started := false
	var watch func(*cobra.Command)
	watch = func(c *cobra.Command) {
		if work := c.RunE; work != nil {
			c.RunE = func(c *cobra.Command, args []string) error {
				started = true
				return work(c, args)
			}
		}
		for _, sub := range c.Commands() {
			watch(sub)
		}
	}
	watch(root)
	if cmd, err = root.ExecuteContextC(ctx); err != nil && !started {
		err = usageError{err}
	}
	return cmd, err
}

// protectComments keeps SQL that opens with a "--" comment from being read as a flag.
func protectComments(args []string) []string {
	args = append([]string{}, args...) // never nil, for which cobra would read os.Args
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(name, "--") && strings.ContainsAny(name, " \n") {
			args[i] = " " + arg
		}
	}
	return args
}
