package bench

import (
	"fmt"
	"strings"

	"github.com/gqe/gqe/internal/screen"
)

// writeProfiles tabulates the analysed pass, if there was one. width is that of the longest name.
func (r *Report) writeProfiles(b *strings.Builder, width int) {
	headings := []string{"planning", "running", "compiling", "launching", "kernels", "copies", "host", "ceiling"}
	var total []float64
	row := func(name string, seconds []float64) {
		fmt.Fprintf(b, "%s%*s", name, width-screen.Width(name), "")
		for _, s := range seconds {
			fmt.Fprintf(b, " %9.2f", s*1000)
		}
		b.WriteString("\n")
	}
	for _, q := range r.Queries {
		p := q.Profile
		if p == nil {
			continue
		}
		if total == nil {
			if p.Ceilings == nil {
				headings = headings[:2]
			}
			total = make([]float64, len(headings))
			fmt.Fprintf(b, "\nThe analysed pass, in ms:\n%-*s", width, "query")
			for _, h := range headings {
				fmt.Fprintf(b, " %9s", h)
			}
			b.WriteString("\n")
		}
		seconds := []float64{p.Planning, p.Running, p.Compiling, p.Launching, p.Computing, p.Copying, p.Host, p.Ceiling}[:len(total)]
		for i, s := range seconds {
			total[i] += s
		}
		row(screen.Line(q.Name), seconds)
	}
	if total != nil {
		row("total", total)
	}
}
