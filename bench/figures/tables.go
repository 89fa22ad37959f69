package figures

import (
	"fmt"
	"slices"
	"strings"
)

// Tables is Markdown with a table for each comparison, of elapsed or of CPU time.
func Tables(all []Comparison, cpuTime bool) string {
	var b strings.Builder
	for _, c := range all {
		clock := "Elapsed"
		if cpuTime {
			clock = "CPU"
		}
		fmt.Fprintf(&b, "## %s\n\n%s time in ms, on %s. %s\n\n", c.Title, clock, c.Machine, c.method())
		writeColumns(&b, c.columns(cpuTime))
		for _, e := range c.Engines {
			fmt.Fprintf(&b, "- %s: %s.\n", e.Name, e.Detail)
			for _, q := range e.Queries {
				if q.Error != "" {
					fmt.Fprintf(&b, "  - %s: %s\n", q.Name, q.Error)
				}
			}
		}
		b.WriteString("\n")
	}
	return b.String()
}

func (c Comparison) passes() string {
	if c.Runs < 2 {
		return [...]string{"The first pass", "One warm pass"}[max(c.Runs, 0)]
	}
	return fmt.Sprintf("Medians of %d warm passes", c.Runs)
}

func (c Comparison) method() string {
	if strings.HasPrefix(c.Title, "TPC") {
		return c.passes() + "; not comparable to official TPC results."
	}
	return c.passes() + "."
}

// figures is a value for each query and then their sum. One that is not known is 0, and so is any sum that lacks it.
func (e Engine) figures(of func(Query) float64) (values []float64) {
	var sum float64
	for _, q := range e.Queries {
		if values = append(values, 0); q.Error == "" {
			values[len(values)-1], sum = of(q), sum+of(q)
		}
	}
	if e.total() == 0 {
		sum = 0
	}
	return append(values, sum)
}

// columns each start with their heading.
func (c Comparison) columns(cpuTime bool) [][]string {
	names := []string{"Query"}
	for _, q := range c.Engines[0].Queries {
		names = append(names, q.Name)
	}
	columns := [][]string{append(names, "Total")}
	add := func(heading string, values []float64, spell func(float64) string) {
		column := []string{heading}
		for _, v := range values {
			if column = append(column, "-"); v > 0 {
				column[len(column)-1] = spell(v)
			}
		}
		columns = append(columns, column)
	}
	seconds := func(q Query) float64 {
		if cpuTime {
			return q.CPUSeconds
		}
		return q.Seconds
	}
	ms := func(v float64) string { return fmt.Sprintf("%.1f", v*1000) }
	for _, e := range c.Engines {
		add(e.Name, e.figures(seconds), ms)
		if !slices.ContainsFunc(e.Queries, func(q Query) bool { return q.Error == "" && (q.Profile == nil || q.Profile.Ceiling == 0) }) && e.total() > 0 {
			add("Its ceiling", e.figures(func(q Query) float64 { return q.Profile.Ceiling }), ms)
		}
	}
	for _, e := range c.Engines {
		if peer := c.baseline(); peer != nil && e.isGQE() {
			ratios := e.figures(seconds)
			for i, theirs := range peer.figures(seconds) {
				if ratios[i] /= theirs; theirs == 0 {
					ratios[i] = 0
				}
			}
			add(e.Name+" / "+peer.Name, ratios, func(v float64) string { return digits(v, 2) })
		}
	}
	return columns
}

func writeColumns(b *strings.Builder, columns [][]string) {
	lines := make([]string, len(columns[0])+1)
	for k, column := range columns {
		width := len(slices.MaxFunc(column, func(a, b string) int { return len(a) - len(b) }))
		rule := strings.Repeat("-", width-1) + ":"
		if k == 0 {
			rule, width = strings.Repeat("-", width), -width
		}
		for i, cell := range slices.Insert(column, 1, rule) {
			lines[i] += fmt.Sprintf("| %*s ", width, cell)
		}
	}
	b.WriteString(strings.Join(lines, "|\n") + "|\n\n")
}
