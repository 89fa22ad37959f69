package figures

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"
)

const (
	width, margin = 800.0, 20.0
	faint         = "#59636e"
)

// Blues are gqe's, and the rest its peers'.
var ownColours, peerColours = []string{"#0b4fb3", "#58a6ff", "#1b7c83", "#8250df"}, []string{"#d4a017", "#8c959f", "#bc4c00"}

func (c Comparison) colour(i int) string {
	before := 0
	for _, e := range c.Engines[:i] {
		if e.isGQE() == c.Engines[i].isGQE() {
			before++
		}
	}
	switch e := c.Engines[i]; {
	case !e.isGQE():
		return peerColours[before%len(peerColours)]
	case strings.Contains(e.Name, "CPU"):
		return ownColours[1]
	case before == 0:
		return ownColours[0]
	}
	return ownColours[2+before%2]
}

// digits spells v with so many significant ones, and no exponent.
func digits(v float64, n int) string {
	return fmt.Sprintf("%.*f", max(0, n-1-int(math.Floor(math.Log10(v)))), v)
}

// drawing is an SVG on white, which reads the same on a dark page.
type drawing struct{ strings.Builder }

func (d *drawing) text(x, y float64, style, words string) {
	fmt.Fprintf(&d.Builder, `<text x="%.1f" y="%.1f" %s>%s</text>`+"\n", x, y, style, html.EscapeString(words))
}

func (d *drawing) note(x, y float64, words string) {
	d.text(x, y, `font-size="12" fill="`+faint+`"`, words)
}

func (d *drawing) bar(x, y, length, height float64, colour string) {
	fmt.Fprintf(&d.Builder, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`+"\n", x, y, length, height, colour)
}

func (d *drawing) finish(height float64) string {
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" viewBox="0 0 %.0[1]f %.0[2]f" font-family="sans-serif" `+
		`font-size="13" fill="#1f2328">`+"\n"+`<rect width="100%%" height="100%%" fill="white"/>`+"\n%s</svg>\n", width, height, d)
}

const heading = `font-size="15" font-weight="bold"`

// headline draws each comparison's totals as bars, to a linear scale of its own.
func headline(all []Comparison) string {
	const left, longest, step = 220.0, 420.0, 24.0
	var d drawing
	y := 8.0
	for _, c := range all {
		d.text(margin, y+20, heading, c.Title)
		machine := c.Machine
		if e := c.Engines[0]; e.isGQE() && !strings.Contains(e.Name, "CPU") {
			machine = e.Detail + "; " + machine
		}
		d.note(margin, y+37, machine+". "+c.passes()+".")
		y += 46
		var most float64
		for _, e := range c.Engines {
			most = max(most, e.total())
		}
		for i, e := range c.Engines {
			d.text(left-8, y+14, `text-anchor="end"`, e.Name)
			label, length := "a query failed", 0.0
			if total := e.total(); total > 0 {
				label, length = digits(total, 3)+" s", max(longest*total/most, 1.5)
				if peer := c.baseline(); peer != nil && e.isGQE() && peer.total() > 0 {
					label += ", " + digits(peer.total()/total, 2) + "× the speed of " + peer.Name
					if length > longest/2 { // which leaves no room
						label = digits(total, 3) + " s"
					}
				}
			}
			d.bar(left, y, length, step-5, c.colour(i))
			d.text(left+length+6, y+14, "", label)
			y += step
		}
		y += 6
	}
	d.note(margin, y+14, "The sum of the queries' times, every answer checked. Shorter is better. Not comparable to official TPC results.")
	return d.finish(y + 26)
}

// chart draws a dot for each query and engine. The scale is logarithmic, since a GPU differs by a factor of a hundred.
func (c Comparison) chart() string {
	const right, step = width - 40, 20.0
	var d drawing
	d.text(margin, 28, heading, c.Title+": time for each query")
	d.note(margin, 46, c.Machine+". "+c.method())
	dot := func(x, y float64, engine int) {
		fmt.Fprintf(&d.Builder, `<circle cx="%.1f" cy="%.1f" r="5" fill="%s" fill-opacity="0.85"/>`+"\n", x, y, c.colour(engine))
	}
	top, left, times := 66.0, 0.0, []float64{}
	for i, e := range c.Engines {
		dot(margin+5, top, i)
		d.text(margin+16, top+4, "", e.Name+": "+e.Detail)
		top += 18
		for _, q := range e.Queries {
			if left = max(left, margin+20+7.2*float64(len(q.Name))); q.Error == "" && q.Seconds > 0 {
				times = append(times, math.Log10(q.Seconds))
			}
		}
	}
	if len(times) == 0 {
		return d.finish(top)
	}
	queries := c.Engines[0].Queries
	least, most, bottom := math.Floor(slices.Min(times)), math.Floor(slices.Max(times))+1, top+step*float64(len(queries))
	x := func(power float64) float64 { return left + (right-left)*(power-least)/(most-least) }
	for k, q := range queries {
		if k%2 == 0 {
			d.bar(margin, top+step*float64(k), right-margin, step, "#f6f8fa")
		}
		d.text(margin+4, top+step*float64(k)+14, "", q.Name)
	}
	for power := least; power <= most; power++ {
		label := digits(math.Pow(10, power), 1) + " s"
		if power < 0 {
			label = digits(math.Pow(10, power+3), 1) + " ms"
		}
		d.bar(x(power), top, 1, bottom-top, "#d1d9e0")
		d.text(x(power), bottom+18, `text-anchor="middle"`, label)
	}
	for i, e := range slices.Backward(c.Engines) {
		lane := (float64(i)+0.5)/float64(len(c.Engines))*10 - 5 // so that equal times hide no dot
		for k, q := range e.Queries {
			if q.Error == "" && q.Seconds > 0 {
				dot(x(math.Log10(q.Seconds)), top+step*(float64(k)+0.5)+lane, i)
			}
		}
	}
	return d.finish(bottom + 32)
}
