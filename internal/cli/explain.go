package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gqe/gqe"
)

func newExplainCommand() *cobra.Command {
	var flags queryFlags
	options := gqe.ExplainOptions{Format: "text"}
	cmd := &cobra.Command{
		Use:   "explain [QUERY]",
		Short: "Show a query's stages, exchanges and expected spill",
		Long:  "Show how one query, from the argument, -f FILE or standard input, is cut into stages,\nand how much it is expected to hold and spill under the budgets.\nAs Substrait, write a plan that another engine can run instead.",
		Example: `  gqe explain --tpch 1 --analyze "select count(*) from orders join customer on o_custkey = c_custkey"
  gqe explain --data warehouse -f report.sql --analyze --as html -o report.html
  gqe explain --data warehouse -f report.sql --as dot | dot -Tsvg > plan.svg
  gqe explain --data warehouse -f report.sql --as substrait -o report.substrait`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args, func(ctx context.Context, j job) (gqe.Stats, error) {
				if j.terminal != nil && options.Format == "substrait" {
					return gqe.Stats{}, usageErrorf("a Substrait plan is binary; add -o FILE, or use --as substrait-json")
				}
				return j.engine.Explain(ctx, j.out, j.sql, options)
			})
		},
	}
	flags.add(cmd)
	cmd.Flags().BoolVar(&options.Analyze, "analyze", false, "run the query, and show each stage's rows, bytes and time, and the memory really used")
	cmd.Flags().Var(choiceFlag(&options.Format, "text", "json", "dot", "html", "substrait", "substrait-json"), "as", "plan format")
	return cmd
}
