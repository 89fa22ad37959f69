package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe/cluster/launch"
	"github.com/gqe/gqe/internal/engine"
)

// addRanks lets a command run on several ranks. Under mpirun or srun only rank 0 runs the command, and the others serve it.
func (f *engineFlags) addRanks(cmd *cobra.Command) {
	cmd.Flags().Var(countFlag(&f.ranks, 1, engine.MostRanks), "ranks", "run on N local processes, one for each GPU; budgets and threads are each one's")
	cmd.Flags().Lookup("ranks").DefValue = ""
	cmd.Flags().StringVar(&f.rendezvous, "rendezvous", "", "under mpirun or srun, meet in `DIR`, which every host sees (default the user's cache)")
	work := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if f.ranks > 0 || cmd.Flags().Changed("connect") {
			return work(cmd, args)
		}
		job, err := launch.FindJob(os.Getenv)
		if err != nil {
			return err
		}
		if f.job = job; job != nil {
			if job.Folder = f.rendezvous; job.Rank > 0 {
				return engine.Follow(cmd.Context(), job)
			}
		}
		return work(cmd, args)
	}
}
