package codegen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gqe/gqe/functions"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/device"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/pipeline"
)

const (
	// Name is the generated kernel's.
	Name = "pipeline"
	// Threads is the size of every block.
	Threads = 256
	// Run is how many neighbouring rows a thread filters at once. A launch starts at a multiple of it.
	Run = 8
	// MaxRows is the most source rows in one launch, which numbers them in 32 bits.
	MaxRows = 1 << 31
	// maxInline is the most arguments that fit CUDA's 4 KiB of parameters.
	maxInline = 496
)

// Kernel is a program's source and arguments. Its parameter is the words: control block, first row rounded down to a
// multiple of Run, rows to skip from there, rows in all from there; then Args, or their address if they are not Inline.
type Kernel struct {
	Source        string
	Args          []uint64
	Inline        bool
	SharedBytes   int
	RowsPerThread int
}

// Setting is what a kernel depends on besides its program.
type Setting struct {
	// Constants is the address of a copy of the program's Constants.
	Constants uintptr
	// FewRows says that the card has a thread for each source row. The kernel is then a plain one, which compiles sooner.
	FewRows bool
}

// Constants is the bytes of p's strings.
func Constants(p *pipeline.Program) []byte {
	var text []byte
	for i := range p.Steps {
		text = append(text, p.Steps[i].Str...)
	}
	return text
}

// generator writes one kernel.
type generator struct {
	*pipeline.Program
	fewRows  bool
	code     strings.Builder
	args     []uint64
	headers  []string // of package device
	includes []string // of package functions
	strings  map[pipeline.Value]uint64
	heavy    []int    // the Calls that go through wrappers, in order
	wrappers []string // each from its parameters on

	declared []bool // the steps that have a variable in the block being written
	fetched  []bool // the Loads whose run has been fetched
	inRun    bool   // whether the code is for row j of a thread's run
	sites    []Site // nil unless the kernel is a Tally
}

// sink writes the end of a pipeline.
type sink struct {
	// inputs are the values that row uses.
	inputs []pipeline.Value
	// types, start and finish are code for file scope, and for before and after the rows.
	types, start, finish string
	row                  func()
	// inRun allows row to be written for a thread's run, and so with idle lanes, rather than after the queue.
	inRun bool
	// beforeRun and afterRun, if set, write code around the rows of a run.
	beforeRun, afterRun func()
}

func newGenerator(p *pipeline.Program, setting Setting) *generator {
	constants := setting.Constants
	g := &generator{
		Program: p, fewRows: setting.FewRows, headers: []string{"values.cuh", "pipeline.cuh"}, strings: map[pipeline.Value]uint64{},
		declared: make([]bool, len(p.Steps)), fetched: make([]bool, len(p.Steps)), heavy: heavyCalls(p.Steps),
	}
	for i := range p.Steps {
		if s := &p.Steps[i]; s.Str != "" {
			g.strings[pipeline.Value(i)] = uint64(constants)
			constants += uintptr(len(s.Str))
		}
	}
	return g
}

func (g *generator) line(format string, args ...any) {
	fmt.Fprintf(&g.code, format, args...)
	g.code.WriteByte('\n')
}

// arg is the expression, a u64, for a new argument.
func (g *generator) arg(word uint64) string {
	g.args = append(g.args, word)
	return "p.a[" + strconv.Itoa(len(g.args)-1) + "]"
}

func (g *generator) address(b *memory.Buffer) string { return g.arg(uint64(b.Addr())) }

func need(list *[]string, names ...string) {
	for _, name := range names {
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
}

func (g *generator) kernel(s sink) *Kernel { return g.assemble(s, g.frame(s)) }

// assemble puts the code written so far into a source.
func (g *generator) assemble(s sink, rowsPerThread int) *Kernel {
	k := &Kernel{RowsPerThread: rowsPerThread}
	k.Args = append(g.args, 0) // an array cannot be empty
	k.Inline = len(k.Args) <= maxInline
	args := "const u64* a"
	if k.Inline {
		args = "u64 a[" + strconv.Itoa(len(k.Args)) + "]"
	}
	parts := []string{device.Source(g.headers...)}
	for _, name := range g.includes {
		parts = append(parts, functions.Header(name))
	}
	for i, wrapper := range g.wrappers {
		parts = append(parts, fmt.Sprint("GQE_COLD auto apart", i, wrapper))
	}
	if len(g.wrappers) > 0 {
		parts[0] = cuda.FunctionsApart + parts[0]
	}
	k.Source = strings.Join(append(parts,
		"struct Params { gqe::Control* control; i64 base; u64 skip, end; "+args+"; };", s.types,
		`extern "C" __global__ void __launch_bounds__(256) `+Name+"(const Params p) {",
		"const u32 skip = p.skip, end = p.end;\ngqe::Watch watch{0};", s.start, g.code.String()+s.finish, "}\n"), "\n")
	return k
}
