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
