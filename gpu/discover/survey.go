package discover

import (
	"context"

	"github.com/gqe/gqe/gpu/cuda"
)

// Report is what a Survey found. Each error says how to mend its part.
type Report struct {
	Driver    cuda.System
	DriverErr error // wraps cuda.ErrNoGPU if there is simply no driver or no card

	DriverRelease string // such as 580.65.06; known only through NVML
	NVMLErr       error  // why NVML's readings are missing, which never stops a query

	Cards []Card // by ordinal

	Compiler    *cuda.Compiler // for the first card, or for a current one if there is none
	CompilerErr error

	CacheDir string
	CacheErr error
}

// Card is one GPU that this process may use.
type Card struct {
	cuda.Info
	Readings []Reading // NVML's, as far as the card supports them
	Err      error     // why a trial kernel did not run
}

// Reading is one fact about a card's load, links or health.
type Reading struct{ Name, Value string }

// machine is everything that a survey asks. Tests supply their own.
type machine struct {
	list         func() (cuda.System, error)
	open         func(ordinal int) (cuda.Driver, error)
	freeMemory   func(ordinal int) (int64, error)
	findCompiler func(target cuda.Target, folders ...string) (*cuda.Compiler, error)
	cacheDir     func() (string, error)
	// monitor sets the FreeMemory and Readings of the cards that it knows, and returns the driver's release.
	monitor func(cards []Card) (string, error)
}

// Survey examines this machine, and runs a small kernel on each card.
func Survey(ctx context.Context) Report {
	return machine{cuda.List, cuda.Open, cuda.FreeMemory, cuda.FindCompiler, cuda.CacheDir, monitor}.survey(ctx)
}

func (m machine) survey(ctx context.Context) Report {
	var r Report
	r.Driver, r.DriverErr = m.list()
	for _, info := range r.Driver.Cards {
		r.Cards = append(r.Cards, Card{Info: info})
	}
	r.DriverRelease, r.NVMLErr = m.monitor(r.Cards)
	r.CacheDir, r.CacheErr = m.cacheDir()

	target := cuda.Target{Major: 9}
	if len(r.Cards) > 0 {
		target = cuda.Target{Major: r.Cards[0].Major, Minor: r.Cards[0].Minor, Driver: r.Driver.Version}
	}
	r.Compiler, r.CompilerErr = m.findCompiler(target)

	for ordinal := range r.Cards {
		card := &r.Cards[ordinal]
		if card.FreeMemory == 0 {
			card.FreeMemory, card.Err = m.freeMemory(ordinal)
		}
		if card.Err == nil {
			card.Err = m.trial(ctx, ordinal)
		}
	}
	return r
}
