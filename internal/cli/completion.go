package cli

import (
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// addCompletions tells the shell what may follow each flag of cmd and of the commands below it. Cobra by itself offers files.
func addCompletions(cmd *cobra.Command) {
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		directive := cobra.ShellCompDirectiveNoFileComp
		switch shape, _ := pflag.UnquoteUsage(f); shape {
		case "FILE", "NAME=PATH":
			return
		case "DIR":
			directive = cobra.ShellCompDirectiveFilterDirs
		}
		_ = cmd.RegisterFlagCompletionFunc(f.Name, cobra.FixedCompletions(choicesOf(f), directive)) // the flag exists, and is met once
	})
	for _, sub := range cmd.Commands() {
		addCompletions(sub)
	}
}

// choicesOf is nil unless f is a choiceFlag.
func choicesOf(f *pflag.Flag) []string {
	if parsed, ok := f.Value.(*parsedFlag); ok {
		return parsed.choices
	}
	return nil
}

// addCompletionCommand adds cobra's own, which takes root's output as it is now. Like newGroupCommand's, it refuses a mistyped word.
func addCompletionCommand(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	if cmd, _, err := root.Find([]string{"completion"}); err == nil {
		cmd.RunE = func(*cobra.Command, []string) error { return usageErrorf("name a shell, as in 'gqe completion bash'") }
	}
}
