package shuffling

import (
	"fmt"
	"html"
	"io"
	"math"
	"strings"
)

// The drawing, and the plot within it, in pixels.
const (
	width, height            = 720, 400
	left, right, top, bottom = 70.0, 690.0, 70.0, 340.0
)

// WriteSVG draws throughput against the limit. The scale is logarithmic, since spilling costs a factor of ten or more.
func (r *Report) WriteSVG(w io.Writer) error {
	least, most := math.Inf(1), math.Inf(-1)
	for _, l := range r.Limits {
		least, most = min(least, math.Log10(l.Throughput)), max(most, math.Log10(l.Throughput))
	}
	least, most = math.Floor(least), math.Floor(most)+1
	x := func(i int) float64 { return left + (right-left)*(float64(i)+0.5)/float64(len(r.Limits)) }
	y := func(rate float64) float64 { return bottom - (bottom-top)*(math.Log10(rate)-least)/(most-least) }

	var b strings.Builder
	text := func(x, y float64, anchor, words string) {
		fmt.Fprintf(&b, `<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`+"\n", x, y, anchor, html.EscapeString(words))
	}
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13">`+"\n", width, height)
	b.WriteString(`<rect width="100%" height="100%" fill="white"/>` + "\n")
	text(left, 22, "start", "Shuffle throughput in GiB/s: "+r.title())
	text(left, 42, "start", r.Hardware)
	text((left+right)/2, bottom+45, "middle", "memory limit for each rank")
	for power := least; power <= most; power++ {
		rate := math.Pow(10, power)
		fmt.Fprintf(&b, `<path d="M%.1f %.1fH%.1f" stroke="#ddd"/>`+"\n", left, y(rate), right)
		text(left-8, y(rate)+4, "end", fmt.Sprintf("%g", rate))
	}
	var points []string
	for i, l := range r.Limits {
		points = append(points, fmt.Sprintf("%.1f,%.1f", x(i), y(l.Throughput)))
		fmt.Fprintf(&b, `<circle cx="%.1f" cy="%.1f" r="4" fill="#1f6feb"/>`+"\n", x(i), y(l.Throughput))
		text(x(i)+6, y(l.Throughput)-8, "start", fmt.Sprintf("%.4g", l.Throughput))
		text(x(i), bottom+20, "middle", limitName(l.LimitBytes))
	}
	fmt.Fprintf(&b, `<polyline points="%s" fill="none" stroke="#1f6feb" stroke-width="2"/>`+"\n</svg>\n", strings.Join(points, " "))
	_, err := io.WriteString(w, b.String())
	return err
}
