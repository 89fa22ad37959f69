package explain

import (
	"fmt"
	"math"
	"strings"

	"github.com/gqe/gqe/memory"
)

// The measures of the charts over time, which share one axis.
const (
	chartWidth          = 1100.0
	axisLeft, axisRight = 80.0, 1070.0
	laneHeight          = 22.0
	curveHeight         = 120.0
	curveTop            = 16.0
)

var tierTitles = map[string]string{"gpu": "GPU memory", "host": "Host memory", "disk": "Disk"}

// chart opens a drawing of this height above the axis of time, and gives the place of a moment on it.
func (p *page) chart(height float64) (at func(seconds float64) float64) {
	length := p.Run.length()
	at = func(seconds float64) float64 { return axisLeft + (axisRight-axisLeft)*seconds/length }
	p.put(`<div class="scroll"><svg class="chart" viewBox="0 0 %.0f %.0f">`, chartWidth, height+22)
	step := math.Pow(10, math.Floor(math.Log10(length/10)))
	for _, factor := range []float64{2, 2.5, 2} {
		if length/step > 10 {
			step *= factor
		}
	}
	for i := 0.0; i*step <= length; i++ {
		x := at(i * step)
		p.put(`<path class="grid" d="M%.1f 0V%.0f"/><text class="dim middle" x="%.1f" y="%.0f">%s</text>`, x, height+4, x, height+17, duration(i*step))
	}
	return at
}

// timeline has a lane for each stage, or for each rank if there are several.
func (p *page) timeline() {
	lanes, label, byRank := len(p.stages), "stage", len(p.Run.Traces) > 1
	p.put("<h2>Timeline</h2>")
	if byRank {
		lanes, label = len(p.Run.Traces), "rank"
		p.put(`<p class="note">Bars are stages, and include waiting for other ranks. Each rank is placed by its own clock.</p>`)
	}
	at := p.chart(float64(lanes) * laneHeight)
	for lane := range lanes {
		p.put(`<text class="end" x="%.0f" y="%.0f">%s %d</text>`, axisLeft-8, float64(lane)*laneHeight+15, label, lane)
	}
	for rank, t := range p.Run.Traces {
		offset := p.Run.offset(t)
		for _, s := range t.Spans {
			x, y, width, name := at(offset+s.Start), float64(s.Stage)*laneHeight, at(s.End)-at(s.Start), duration(s.End-s.Start)
			if byRank {
				y, name = float64(rank)*laneHeight, fmt.Sprint(s.Stage)
			}
			p.put(`<a href="#stage%d"><rect class="mark c%d" x="%.1f" y="%.0f" width="%.1f" height="%.0f" rx="2"><title>stage %d: %s</title></rect></a>`,
				s.Stage, s.Stage%colours, x, y+2, max(width-0.5, 1.5), laneHeight-4, s.Stage, duration(s.End-s.Start))
			if width > float64(7*len(name)+6) {
				p.put(`<text class="inside middle" x="%.1f" y="%.0f">%s</text>`, x+width/2, y+15, name)
			}
		}
	}
	p.put("</svg></div>\n")
}

func (p *page) memory() {
	size := memory.FormatBytes
	p.put("<h2>Memory and spill</h2>")
	if p.Run != nil {
		p.curves()
	}
	p.put(`<div class="scroll"><table><tr><th>Tier</th><th>Budget</th><th>Predicted peak</th><th>Real peak</th><th>Predicted spill into it</th><th>Real spill</th></tr>`)
	for _, t := range p.Memory.Tiers {
		peak, spilled, class := "-", "-", ""
		if t.Actual != nil {
			peak, spilled = size(t.Actual.Peak), size(t.Actual.Spilled)
		}
		if t.Predicted.Peak > t.Budget {
			class = "off"
		}
		p.put(`<tr><td>%s</td><td>%s</td><td class="%s">%s</td><td>%s</td><td>%s</td><td>%s</td></tr>`,
			tierTitles[t.Name], size(t.Budget), class, size(t.Predicted.Peak), peak, size(t.Predicted.Spilled), spilled)
	}
	p.put("</table></div><details><summary>Reservations, copies and the least budget</summary><pre>%s</pre></details>\n", strings.Join(p.Memory.lines(), "\n"))
}

func (p *page) curves() {
	if len(p.Run.Traces) > 1 {
		p.put(`<p class="legend">`)
		for rank := range p.Run.Traces {
			p.put(`<span class="c%d">rank %d</span> `, rank%colours, rank)
		}
		p.put("</p>")
	}
	spilled := false
	for _, t := range p.Memory.Tiers {
		p.curve(tierTitles[t.Name]+" in use", t.Budget, func(s Sample) int64 { return s.of(t.Name).Peak })
		spilled = p.curve("Spilled to "+t.Name+" so far", 0, func(s Sample) int64 { return s.of(t.Name).Spilled }) || spilled
	}
	if !spilled {
		p.put(`<p class="note">Nothing spilled.</p>`)
	}
}

// curve draws one figure of each rank's samples, unless it is always zero. The budget shows if the figure comes near it.
func (p *page) curve(title string, budget int64, figure func(Sample) int64) (drawn bool) {
	var most int64
	for _, t := range p.Run.Traces {
		for _, s := range t.Samples {
			most = max(most, figure(s))
		}
	}
	if most == 0 {
		return false
	}
	if budget/4 <= most {
		most = max(most, budget)
	}
	level := func(bytes int64) float64 { return curveHeight - (curveHeight-curveTop)*float64(bytes)/float64(most) }
	p.put("<h3>%s</h3>", title)
	at := p.chart(curveHeight)
	for _, bytes := range []int64{0, most / 2, most} {
		p.put(`<path class="grid" d="M%.0f %.1fH%.0f"/><text class="dim end" x="%.0f" y="%.1f">%s</text>`,
			axisLeft, level(bytes), axisRight, axisLeft-8, level(bytes)+4, memory.FormatBytes(bytes))
	}
	for rank, t := range p.Run.Traces {
		offset := p.Run.offset(t)
		p.put(`<path class="curve c%d" d="M%.1f %.0f`, rank%colours, at(offset), curveHeight)
		for _, s := range t.Samples {
			p.put("V%.1fH%.1f", level(figure(s)), at(offset+s.End))
		}
		p.put(`V%.0f"><title>rank %d</title></path>`, curveHeight, rank)
	}
	if budget == most {
		p.put(`<path class="budget" d="M%.0f %.0fH%.0f"/><text class="off" x="%.0f" y="%.0f">budget</text>`, axisLeft, curveTop, axisRight, axisLeft+4, curveTop-4)
	}
	p.put("</svg></div>\n")
	return true
}
