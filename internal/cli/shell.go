package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe"
	"github.com/gqe/gqe/internal/shell"
)

// addShell makes the shell what gqe does without a command.
func addShell(root *cobra.Command) {
	var flags resultFlags
	root.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		interactive, script := isTerminal(cmd.InOrStdin()), ""
		if !interactive {
			if script, err = shell.ReadScript(cmd.InOrStdin()); err != nil {
				return err
			}
			if strings.TrimSpace(script) == "" && cmd.Flags().NFlag() == 0 {
				return cmd.Help()
			}
		}
		return flags.runText(cmd, script, func(ctx context.Context, j job) (gqe.Stats, error) {
			printer, err := flags.printer(j)
			if err != nil {
				return gqe.Stats{}, err
			}
			s := shell.Shell{Printer: printer, Notices: clearingWriter{j.progress, cmd.ErrOrStderr()}}
			if !interactive {
				err = s.Run(ctx, script)
				return s.Last, err
			}
			j.progress.stop()
			err = s.Interact(ctx, shell.Console{History: shell.HistoryPath(), Begin: j.progress.start, End: func(err error) {
				j.progress.stop()
				exitCode(cmd.ErrOrStderr(), cmd, err)
			}})
			return s.Last, err
		})
	}
	flags.addShared(root)
	flags.addFormat(root)
}
