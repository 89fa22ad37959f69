package explain

import (
	_ "embed" // for the style sheet
	"fmt"
	"html"
	"io"
	"math"
	"strings"

	"github.com/gqe/gqe/internal/screen"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

//go:embed html.css
var styleSheet string

const (
	colours = 8  // in the style sheet, for stages and for ranks
	farOff  = 10 // an estimate that is so many times off is marked
)

// page builds HTML. It stands in for html/template, which would keep the linker from dropping any method.
type page struct {
	Figures
	stages []stage
	b      strings.Builder
}

// put writes markup, which must be a constant. Every string among args is written as text.
func (p *page) put(markup string, args ...any) {
	texts := make([]any, len(args))
	for i, arg := range args {
		if texts[i] = arg; !isNumber(arg) {
			texts[i] = html.EscapeString(screen.Lines(fmt.Sprint(arg)))
		}
	}
	fmt.Fprintf(&p.b, markup, texts...)
}

func isNumber(v any) bool {
	switch v.(type) {
	case int, float64:
		return true
	}
	return false
}

// HTML writes one page that has no script and fetches nothing.
func HTML(w io.Writer, s *plan.Staged, f Figures) error {
	p := &page{Figures: f, stages: describe(s, f.Stages)}
	p.put(`<!doctype html>
<html lang="en"><head><meta charset="utf-8"/><meta name="viewport" content="width=device-width, initial-scale=1"/>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"/>
<title>gqe: %s</title>
<style>`, screen.Cut(strings.Join(strings.Fields(f.SQL), " "), 60))
	p.b.WriteString(styleSheet)
	p.put("</style></head><body>\n")
	p.summary()
	p.graph()
	if f.Run != nil {
		p.timeline()
	}
	if f.Memory != nil {
		p.memory()
	}
	if f.Stages != nil {
		p.estimates()
	}
	if f.Profile != nil && f.Profile.Ceilings != nil {
		p.put("<h2>Kernels</h2><div class=\"scroll\"><pre>%s</pre></div>\n", strings.Join(f.Profile.lines(), "\n"))
	}
	if f.Ranks != nil {
		p.put("<h2>Ranks</h2><pre>%s</pre>\n", strings.Join(f.Ranks.lines(), "\n"))
	}
	p.put("<h2>Operators</h2>\n")
	for _, st := range p.stages {
		lines := st.lines()
		p.put(`<section id="stage%d" class="c%d"><h3>%s</h3>`, st.ID, st.ID%colours, lines[0])
		for _, note := range lines[1:] {
			p.put(`<p class="note">%s</p>`, note)
		}
		p.operator(st.Root)
		p.put("</section>\n")
	}
	p.put("</body></html>\n")
	_, err := io.WriteString(w, p.b.String())
	return err
}

func (p *page) summary() {
	fact := func(name, value string) { p.put("<div><dt>%s</dt><dd>%s</dd></div>", name, value) }
	result := p.stages[len(p.stages)-1]
	if p.Run == nil || result.Actual == nil {
		p.put(`<h1>Query plan</h1><p class="note">The query has not run. Add --analyze for its timeline, real rows and memory.</p><dl>`)
		fact("Result", "about "+rows(result.EstimatedRows))
	} else {
		p.put("<h1>Query run</h1><dl>")
		fact("Running", duration(p.Run.length()))
		fact("Planning and loading", duration(p.Run.Planning))
		fact("Result", rows(result.Actual.Rows))
		fact("Device", p.Run.Device)
		fact("Ranks", fmt.Sprint(len(p.Run.Traces)))
	}
	fact("Stages", fmt.Sprint(len(p.stages)))
	p.put("</dl>\n")
	if p.Run != nil {
		for _, reason := range p.Run.Fallbacks {
			p.put(`<p class="off">On the CPU: %s</p>`, reason)
		}
	}
	p.put("<pre class=\"sql\">%s</pre>\n", strings.ReplaceAll(p.SQL, "\r\n", "\n"))
}

func (p *page) operator(op *operator) {
	p.put(`<div class="op"><p><b>%s</b> %s</p>`, op.Operator, screen.Line(op.Detail))
	for _, filter := range op.lines()[1:] {
		p.put(`<p class="note">%s</p>`, filter)
	}
	for _, in := range op.Inputs {
		p.operator(in)
	}
	p.put("</div>")
}

// estimates draws each stage's expected and real rows on a logarithmic scale.
func (p *page) estimates() {
	most := int64(1)
	for _, st := range p.stages {
		most = max(most, st.EstimatedRows, st.Actual.Rows)
	}
	share := func(n int64) float64 { return 100 * math.Log1p(float64(max(n, 0))) / math.Log1p(float64(most)) }
	p.put(`<h2>Estimated against real rows</h2><div class="scroll"><table><tr><th>Stage</th><th>Estimated</th><th>Real</th>` +
		`<th>Real is</th><th class="bars">Estimated (grey) and real, on a logarithmic scale</th><th>Size</th><th>Time</th></tr>`)
	for _, st := range p.stages {
		estimated, actual := float64(max(st.EstimatedRows, 1)), float64(max(st.Actual.Rows, 1))
		ratio, way, class := actual/estimated, "more", ""
		if ratio < 1 {
			ratio, way = 1/ratio, "fewer"
		}
		verdict := fmt.Sprintf("%.1f× %s", ratio, way)
		if ratio < 1.05 {
			verdict = "as expected"
		} else if ratio >= farOff {
			verdict, class = fmt.Sprintf("%.0f× %s", ratio, way), "off"
		}
		size := "-" // the result is not measured
		if st.ID < len(p.stages)-1 {
			size = memory.FormatBytes(st.Actual.Bytes)
		}
		p.put(`<tr class="c%d"><td><a href="#stage%d">%d</a> %s</td><td>%s</td><td>%s</td><td class="%s">%s</td>`,
			st.ID%colours, st.ID, st.ID, screen.Cut(st.work(), 40), thousands(st.EstimatedRows), thousands(st.Actual.Rows), class, verdict)
		p.put(`<td class="bars"><div class="guess" style="width:%.1f%%"></div><div style="width:%.1f%%"></div></td><td>%s</td><td>%s</td></tr>`+"\n",
			share(st.EstimatedRows), share(st.Actual.Rows), size, duration(st.Actual.Seconds))
	}
	p.put("</table></div>\n")
}

func duration(seconds float64) string {
	switch {
	case seconds >= 999.5:
		return fmt.Sprintf("%.0f s", seconds)
	case seconds >= 0.9995:
		return fmt.Sprintf("%.3g s", seconds)
	}
	return fmt.Sprintf("%.3g ms", math.Round(seconds*1e6)/1e3)
}
