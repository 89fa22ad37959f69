package gpu

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/gqe/gqe/gpu/cuda"
	"github.com/gqe/gqe/plan/explain"
)

// mostKernels is how many a profile lists before it stops telling programs of one name apart.
const mostKernels = 500

// Observer times the work of one query. It waits for each kernel, so the query runs a little slower than it otherwise would.
type Observer struct {
	// Device is the card as that query must use it. It needs no closing.
	Device *Device

	plain    *Device
	ceilings ceilings

	mu       sync.Mutex
	profile  explain.Profile
	open     int           // the first of the kernels whose stage has not ended
	stopped  time.Duration // how long the clock has stood still
	stoppers int
	since    time.Time
}

// Observe starts a profile.
func (d *Device) Observe() *Observer {
	view := *d
	o := &Observer{Device: &view, plain: d, ceilings: ceilingsOf(d.info)}
	view.driver, view.observer = &timedDriver{Driver: d.driver, observer: o}, o
	return o
}

// Now is a clock that stands still while the Observer counts a program's accesses.
func (o *Observer) Now() time.Time {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.stoppers > 0 {
		return o.since.Add(-o.stopped)
	}
	return time.Now().Add(-o.stopped)
}

func (o *Observer) stopClock() (start func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.stoppers++; o.stoppers == 1 {
		o.since = time.Now()
	}
	return func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		if o.stoppers--; o.stoppers == 0 {
			o.stopped += time.Since(o.since)
		}
	}
}

func (o *Observer) change(f func(*explain.Profile)) {
	o.mu.Lock()
	defer o.mu.Unlock()
	f(&o.profile)
}

// EndStage gives a stage the kernels since the last call.
func (o *Observer) EndStage(stage int) {
	o.change(func(p *explain.Profile) {
		fresh := slices.Clone(p.Kernels[o.open:])
		p.Kernels = p.Kernels[:o.open]
		for _, k := range fresh {
			k.Stage = stage
			p.Kernels = merge(p.Kernels, 0, k)
		}
		o.open = len(p.Kernels)
	})
}

// merge adds k to its like in kernels[from:], or else to the end.
func merge(kernels []explain.Kernel, from int, k explain.Kernel) []explain.Kernel {
	for i := from; i < len(kernels); i++ {
		if like := &kernels[i]; like.Stage == k.Stage && like.Name == k.Name && (like.Steps == k.Steps || len(kernels) >= mostKernels) {
			like.Add(k)
			return kernels
		}
	}
	return append(kernels, k)
}

func (o *Observer) record(k explain.Kernel) {
	o.change(func(p *explain.Profile) { p.Kernels = merge(p.Kernels, o.open, k) })
}

// Profile is what has been seen, but for the times that only the caller knows.
func (o *Observer) Profile() (profile explain.Profile) {
	o.change(func(p *explain.Profile) { profile = *p })
	profile.Ceilings = &o.ceilings.Ceilings
	return profile
}

// timedDriver waits for each piece of work, and tells an Observer how long it took.
type timedDriver struct {
	cuda.Driver
	observer *Observer
	// The kernel that the next launches belong to, if a job has said. Otherwise each is listed under its own name.
	kernel *explain.Kernel
}

func (t *timedDriver) Load(ctx context.Context, source string) (cuda.Module, error) {
	started := time.Now()
	m, err := t.Driver.Load(ctx, source)
	t.observer.change(func(p *explain.Profile) { p.Compiling += time.Since(started).Seconds() })
	return m, err
}

func (t *timedDriver) copying(bytes int, work func() error) error {
	started := time.Now()
	err := work()
	t.observer.change(func(p *explain.Profile) {
		p.Copying, p.CopiedBytes = p.Copying+time.Since(started).Seconds(), p.CopiedBytes+int64(bytes)
	})
	return err
}

func (t *timedDriver) Write(dst uintptr, src []byte) error {
	return t.copying(len(src), func() error { return t.Driver.Write(dst, src) })
}

func (t *timedDriver) Read(dst []byte, src uintptr) error {
	return t.copying(len(dst), func() error { return t.Driver.Read(dst, src) })
}

func (t *timedDriver) Transfer(toCard bool, spans []cuda.Span) error {
	bytes := 0
	for _, s := range spans {
		bytes += len(s.Host)
	}
	return t.copying(bytes, func() error { return t.Driver.Transfer(toCard, spans) })
}

// launching times work that does not wait, and adds it to k.
func (t *timedDriver) launching(k *explain.Kernel, work func() error) error {
	if err := t.copying(0, t.Synchronize); err != nil { // only writes can be in flight
		return err
	}
	started := time.Now()
	err := work()
	launched := time.Now()
	if err == nil {
		err = t.Synchronize()
	}
	k.Launches, k.Seconds = k.Launches+1, k.Seconds+time.Since(launched).Seconds()
	t.observer.change(func(p *explain.Profile) { p.Launching += launched.Sub(started).Seconds() })
	return err
}

func (t *timedDriver) alone(name string, bytes int64, work func() error) error {
	k := t.observer.ceilings.kernel(name, load{bytes: bytes})
	defer func() { t.observer.record(k) }()
	return t.launching(&k, work)
}

func (t *timedDriver) Fill(dst uintptr, value byte, size int64) error {
	return t.alone("fill", size, func() error { return t.Driver.Fill(dst, value, size) })
}

func (t *timedDriver) Copy(dst, src uintptr, size int64) error {
	return t.alone("copy", 2*size, func() error { return t.Driver.Copy(dst, src, size) })
}

func (t *timedDriver) Launch(k cuda.Kernel, blocks, threads, sharedBytes int, params []byte) error {
	launch := func() error { return t.Driver.Launch(k, blocks, threads, sharedBytes, params) }
	if t.kernel != nil {
		return t.launching(t.kernel, launch)
	}
	return t.alone(k.Name(), 0, launch)
}

// into is the driver whose launches add to k. Without an Observer it is the job's own.
func (j *job) into(k *explain.Kernel) cuda.Driver {
	if j.observer == nil {
		return j.driver
	}
	return &timedDriver{Driver: j.observer.plain.driver, observer: j.observer, kernel: k}
}

// expect says what the launches of a fixed kernel must at least do.
func (j *job) expect(name string, l load) {
	if j.observer != nil {
		j.observer.record(j.observer.ceilings.kernel(name, l))
	}
}
