package gpu

import (
	"context"
	"sync"

	"github.com/gqe/gqe/gpu/codegen"
	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/gpu/device"
	"github.com/gqe/gqe/pipeline"
)

// ahead compiles kernels on other cores before they are asked for. A query's programs are made one after another, so it
// would otherwise wait for each in turn.
type ahead struct {
	driver  cuda.Driver
	seen    sync.Map // the sources whose followers have been started
	loading sync.WaitGroup
}

// load drops any error, which whoever needs the kernel then meets.
func (h *ahead) load(source string) {
	h.loading.Go(func() { _, _ = h.driver.Load(context.Background(), source) })
}

// loadCommon starts the fixed kernels that nearly every query needs.
func (h *ahead) loadCommon() {
	for _, files := range [][]string{columnKernels, indexKernels, sortKernels} {
		h.load(device.Source(files...))
	}
}

// follow starts the kernel of a Collect that will run after first, if first is new.
func (a *attempt) follow(first *codegen.Kernel, next func() *pipeline.Program) {
	if _, seen := a.ahead.seen.LoadOrStore(first.Source, true); seen {
		return
	}
	p := next()
	columns := outputColumns(p)
	for _, c := range columns {
		c.Data = a.block // addresses are arguments, so any serves
	}
	a.ahead.load(codegen.Collect(p, a.setting(p), codegen.Output{Columns: columns}).Source)
}
