package explain

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/gqe/gqe/internal/screen"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
)

// Text writes the stages in running order, each as an indented tree. The use of time and memory follows.
func Text(w io.Writer, s *plan.Staged, f Figures) error {
	var b strings.Builder
	var tree func(op *operator, indent string)
	tree = func(op *operator, indent string) {
		for i, line := range op.lines() {
			b.WriteString(indent + strings.Repeat("  ", min(i, 1)) + line + "\n")
		}
		for _, in := range op.Inputs {
			tree(in, indent+"  ")
		}
	}
	for _, st := range describe(s, f.Stages) {
		b.WriteString(strings.Join(st.lines(), "\n  # ") + "\n")
		tree(st.Root, "  ")
	}
	if f.Profile != nil {
		b.WriteString("time\n  " + strings.Join(f.Profile.lines(), "\n  ") + "\n")
	}
	if f.Memory != nil {
		b.WriteString("memory\n  " + strings.Join(f.Memory.lines(), "\n  ") + "\n")
	}
	if f.Ranks != nil {
		b.WriteString("ranks\n  " + strings.Join(f.Ranks.lines(), "\n  ") + "\n")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

// Document is a plan as JSON: the result's column names, the stages and the use of time and memory.
type Document struct {
	Columns []string `json:"columns"`
	Stages  []stage  `json:"stages"`
	Time    *Profile `json:"time,omitempty"`
	Memory  *Memory  `json:"memory,omitempty"`
	Ranks   *Ranks   `json:"ranks,omitempty"`
	Skew    *Skew    `json:"skew,omitempty"`
}

// JSON writes one Document.
func JSON(w io.Writer, s *plan.Staged, f Figures) error {
	enc := json.NewEncoder(w)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(Document{s.Names, describe(s, f.Stages), f.Profile, f.Memory, f.Ranks, f.Ranks.skew()})
}

// Dot writes a Graphviz graph with a box around each stage, and a dashed edge for each exchange.
func Dot(w io.Writer, s *plan.Staged, f Figures) error {
	var b, edges strings.Builder
	stages := describe(s, f.Stages)
	roots, count := make([]int, len(stages)), 0
	var draw func(op *operator) int
	draw = func(op *operator) int {
		id := count
		count++
		fmt.Fprintf(&b, "    n%d [label=%s];\n", id, dotLabel(op.lines()))
		for _, in := range op.Inputs {
			from := draw(in)
			fmt.Fprintf(&edges, "  n%d -> n%d;\n", from, id)
		}
		if op.Stage != nil {
			fmt.Fprintf(&edges, "  n%d -> n%d [style=dashed, label=%q];\n", roots[*op.Stage], id, stages[*op.Stage].Exchange)
		}
		return id
	}
	b.WriteString("digraph plan {\n  rankdir=BT;\n  node [shape=box];\n")
	for i, st := range stages {
		fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=%s;\n", i, dotLabel(st.lines()))
		roots[i] = draw(st.Root)
		b.WriteString("  }\n")
	}
	if f.Memory != nil {
		fmt.Fprintf(&b, "  memory [shape=note, label=%s];\n", dotLabel(f.Memory.lines()))
	}
	if f.Ranks != nil {
		fmt.Fprintf(&b, "  ranks [shape=note, label=%s];\n", dotLabel(f.Ranks.lines()))
	}
	_, err := io.WriteString(w, b.String()+edges.String()+"}\n")
	return err
}

var dotEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)

func dotLabel(lines []string) string {
	return `"` + dotEscaper.Replace(strings.Join(lines, "\n")) + `"`
}

func (op *operator) lines() []string {
	lines := []string{strings.TrimSpace(op.Operator + " " + op.Detail)}
	for _, f := range op.KeyFilters {
		lines = append(lines, "key filter: "+f)
	}
	return asText(lines)
}

func (st stage) lines() []string {
	head := fmt.Sprintf("stage %d: %s", st.ID, st.Exchange)
	if len(st.Keys) > 0 {
		head += " by " + strings.Join(st.Keys, ", ")
	}
	if st.Ordered {
		head += ", ordered"
	}
	lines := []string{head + ", about " + rows(st.EstimatedRows)}
	if a := st.Actual; a != nil {
		lines = append(lines, fmt.Sprintf("actual: %s, %s, %.3f ms", rows(a.Rows), memory.FormatBytes(a.Bytes), a.Seconds*1000))
		lines = append(lines, a.Notes...)
	}
	return asText(lines)
}

// asText keeps names and values from breaking a line or working a terminal.
func asText(lines []string) []string {
	for i, line := range lines {
		lines[i] = screen.Line(line)
	}
	return lines
}

func rows(n int64) string { return counted(n, "row") }

func counted(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return thousands(n) + " " + noun
}

// thousands spells a count with its thousands set apart.
func thousands(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
