package explain

import (
	"slices"
	"strings"

	"github.com/gqe/gqe/internal/screen"
)

// The graph's measures, in pixels but for the last.
const (
	boxWidth, boxHeight = 216.0, 64.0
	slotWidth           = boxWidth + 16
	levelHeight         = boxHeight + 30
	boxCharacters       = 32
)

func (op *operator) walk(visit func(*operator)) {
	for _, in := range op.Inputs {
		in.walk(visit)
	}
	visit(op)
}

// inputs lists the stages that st reads.
func (st stage) inputs() (ids []int) {
	st.Root.walk(func(op *operator) {
		if op.Stage != nil && *op.Stage < st.ID && !slices.Contains(ids, *op.Stage) {
			ids = append(ids, *op.Stage)
		}
	})
	return ids
}

// work is what a stage does, in a few words.
func (st stage) work() string {
	var words []string
	st.Root.walk(func(op *operator) {
		switch {
		case op.Operator == "scan":
			table, _, _ := strings.Cut(op.Detail, " [")
			words = append(words, screen.Line(table))
		case strings.HasSuffix(op.Operator, "join"):
			words = append(words, "join")
		case op.Operator != "read" && op.Operator != "project" && op.Operator != "filter":
			words = append(words, strings.TrimPrefix(op.Operator, "partial "))
		}
	})
	if words == nil {
		return st.Root.Operator
	}
	return strings.Join(slices.Compact(words), ", ")
}

// layOut gives each stage a level below all that read it, and a place above the middle of the inputs that it reads first.
func layOut(stages []stage) (slots []float64, levels []int, width int) {
	slots, levels = make([]float64, len(stages)), make([]int, len(stages))
	for _, st := range slices.Backward(stages) {
		for _, in := range st.inputs() {
			levels[in] = max(levels[in], levels[st.ID]+1)
		}
	}
	placed := make([]bool, len(stages))
	var place func(id int)
	place = func(id int) {
		placed[id] = true
		var below []float64
		for _, in := range stages[id].inputs() {
			if !placed[in] && levels[in] == levels[id]+1 {
				place(in)
				below = append(below, slots[in])
			}
		}
		if below == nil {
			slots[id], width = float64(width), width+1
		} else {
			slots[id] = (below[0] + below[len(below)-1]) / 2
		}
	}
	for id := range slices.Backward(stages) {
		if levels[id] == 0 {
			place(id)
		}
	}
	return slots, levels, width
}

func (p *page) graph() {
	slots, levels, width := layOut(p.stages)
	corner := func(id int) (x, y float64) { return slots[id]*slotWidth + 8, float64(levels[id])*levelHeight + 2 }
	w, h := float64(width)*slotWidth, float64(slices.Max(levels))*levelHeight+boxHeight+4
	p.put(`<h2>Stages</h2><p class="note">Rows flow upwards. A stage links to its operators.`)
	if p.Stages != nil {
		p.put(" Its bar is its share of the time.")
	}
	// A wide graph shrinks a little, and then scrolls.
	p.put(`</p><div class="scroll"><svg class="graph" viewBox="0 0 %.0f %.0f" style="max-width:%.0fpx;min-width:%.0fpx">`, w, h, w, w*0.7)
	total := 1e-9
	for _, st := range p.stages {
		toX, toY := corner(st.ID)
		for _, in := range st.inputs() {
			x, y := corner(in)
			bend := toY + (levelHeight+boxHeight)/2
			if levels[in] > levels[st.ID]+1 { // it goes round the stages between
				p.put(`<path class="edge c%d" d="M%.0f %.0fh-7V%.0fH%.0fV%.0f"/>`, in%colours, x, y+boxHeight/2, bend, toX+boxWidth/4, toY+boxHeight)
				continue
			}
			p.put(`<path class="edge c%d" d="M%.0f %.0fC%.0f %.0f %.0f %.0f %.0f %.0f"/>`, in%colours,
				x+boxWidth/2, y, x+boxWidth/2, bend, toX+boxWidth/2, bend, toX+boxWidth/2, toY+boxHeight)
		}
		if st.Actual != nil {
			total += st.Actual.Seconds
		}
	}
	for _, st := range p.stages {
		x, y := corner(st.ID)
		p.put(`<a href="#stage%d"><g class="c%d" transform="translate(%.0f %.0f)"><title>%s</title><rect class="box" width="%.0f" height="%.0f" rx="5"/>`,
			st.ID, st.ID%colours, x, y, strings.Join(append(st.lines(), st.work()), "\n"), boxWidth, boxHeight)
		size := "about " + rows(st.EstimatedRows)
		if a := st.Actual; a != nil {
			size = rows(a.Rows) + " in " + duration(a.Seconds)
			p.put(`<rect class="mark" x="8" y="56" width="%.1f" height="4"/>`, (boxWidth-16)*a.Seconds/total)
		}
		p.put(`<text class="name" x="8" y="17">Stage %d</text><text class="dim end" x="%.0f" y="17">%s</text>`, st.ID, boxWidth-8, st.Exchange)
		p.put(`<text x="8" y="34">%s</text><text class="dim" x="8" y="50">%s</text></g></a>`+"\n", screen.Cut(st.work(), boxCharacters), size)
	}
	p.put("</svg></div>\n")
}
