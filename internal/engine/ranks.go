package engine

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/gqe/gqe/catalog"
	"github.com/gqe/gqe/cluster"
	"github.com/gqe/gqe/gpu"
	"github.com/gqe/gqe/internal/fault"
	"github.com/gqe/gqe/memory"
	"github.com/gqe/gqe/plan"
	"github.com/gqe/gqe/plan/explain"
)

// Mixed is a Report's Device if the CPU computed a function for the GPU, or if only some ranks had a GPU.
const Mixed Device = "mixed"

// attach makes the engine a rank on a network. It must come before the first query.
func (e *Engine) attach(network cluster.Network, fixed bool) {
	causes := []error{gpu.ErrNeedsCPU, gpu.ErrTooLong}
	e.node = cluster.New(&rank{Engine: e}, network, cluster.Options{Fixed: fixed, Notice: e.options.Notice, Causes: causes})
}

// openLocalRanks starts the other ranks as engines in this process.
func (e *Engine) openLocalRanks() error {
	networks, o := cluster.InProcess(e.options.LocalRanks, !e.options.HoldRecords), e.options
	o.LocalRanks, o.Progress, o.Notice = 0, nil, nil
	var addresses []string
	link := func(member *Engine, network cluster.Network) error {
		if !o.Loopback {
			member.attach(network, false)
			return nil
		}
		l, err := listen("127.0.0.1")
		if err == nil {
			addresses = append(addresses, l.Addr().String())
			member.serveAt(l, "", func() []string { return addresses })
		}
		return err
	}
	if err := link(e, networks[0]); err != nil {
		return err
	}
	for _, network := range networks[1:] {
		other, err := Open(o)
		if err != nil {
			return err
		}
		e.leaving = append(e.leaving, other.Close)
		if err := link(other, network); err != nil {
			return err
		}
		// Rows in a mailbox are their sender's memory, so every rank hangs up before any is closed.
		e.leaving = slices.Insert(e.leaving, 0, func() error { other.node.Close(); return nil })
	}
	return nil
}

// leave ends the engine's part as a rank, and stops any ranks that it started.
func (e *Engine) leave() (err error) {
	if e.node != nil {
		e.node.Close()
	}
	for _, step := range e.leaving {
		err = errors.Join(err, step())
	}
	return err
}

// Ranks is how many the next query would run on.
func (e *Engine) Ranks() int {
	if e.node == nil {
		return 1
	}
	return e.node.Ranks()
}

func (e *Engine) survey(ctx context.Context, t *catalog.Table, field int) (plan.Stats, bool, error) {
	if e.node == nil || !e.node.Divides(t) {
		return plan.Stats{}, false, nil
	}
	stats, retries, err := e.node.Stats(ctx, t, field)
	resolverOf(ctx).retries.Add(int64(retries))
	return stats, true, err
}

// order has every rank do an instruction, and gives their reports.
func (e *Engine) order(ctx context.Context, i instruction, staged *plan.Staged, emit func(*memory.Batch) error) ([]RankReport, int, error) {
	note, err := json.Marshal(i)
	if err != nil {
		return nil, 0, err
	}
	out, err := e.node.Do(ctx, cluster.Order{Plan: staged, Note: note, Exchanges: i.Verb == verbRun, Emit: emit})
	reports := make([]RankReport, len(out.Notes))
	for k, note := range out.Notes {
		if reports[k].Address = out.Members[k]; note != nil && err == nil {
			if err = json.Unmarshal(note, &reports[k].Report); err != nil {
				err = fault.New(fault.Corrupt, "the report of rank %d is damaged: %w", k, err)
			}
		}
	}
	return reports, out.Retries, err
}

// distribute is executeOn for every rank.
func (e *Engine) distribute(ctx context.Context, on Device, staged *plan.Staged, r *Report, emit func(*memory.Batch) error) error {
	r.Retries += int(resolverOf(ctx).retries.Swap(0))
	run := instruction{Verb: verbRun, OnCPU: on == CPU, OnGPU: on == GPU, Trace: r.Trace != nil, Profile: r.Profile != nil}
	ranks, retries, err := e.order(ctx, run, staged, emit)
	if r.Retries += retries; err != nil {
		return err
	}
	known := len(r.Fallbacks)
	r.combine(ranks)
	for _, f := range r.Fallbacks[known:] {
		e.announce(f)
	}
	return nil
}

// RankReport is one rank's part of a Report.
type RankReport struct {
	Address string
	Report
}

// combine makes r the report of all ranks: counts are sums, and times the longest. Joins are the coordinator's.
func (r *Report) combine(ranks []RankReport) {
	own := ranks[0]
	r.Ranks, r.Stats, r.Device, r.Forecast = ranks, own.Stats, own.Device, own.Forecast
	r.Stages, r.Profile = slices.Clone(own.Stages), own.Profile
	for k, other := range ranks {
		ranks[k].Profile = nil
		for _, f := range other.Fallbacks {
			r.addFallback(f)
		}
		if k == 0 || other.Device == "" { // which was lost after it had finished
			continue
		}
		if other.Device != own.Device {
			r.Device = Mixed
		}
		r.Batches, r.MaskedHashes, r.Splits = r.Batches+other.Batches, r.MaskedHashes+other.MaskedHashes, r.Splits+other.Splits
		r.Sent, r.Received, r.Messages = r.Sent+other.Sent, r.Received+other.Received, r.Messages+other.Messages
		for i, s := range other.Stages[:min(len(other.Stages), len(r.Stages))] {
			all := &r.Stages[i]
			all.Rows, all.Bytes, all.Seconds = all.Rows+s.Rows, all.Bytes+s.Bytes, max(all.Seconds, s.Seconds)
		}
		for tier, peak := range other.Forecast.Peak {
			r.Forecast.Peak[tier] = max(r.Forecast.Peak[tier], peak)
			r.Forecast.Spilled[tier] += other.Forecast.Spilled[tier]
		}
	}
}

// addOthers adds the other ranks' use of memory to the coordinator's: the largest of peaks, and the sum of traffic.
func (r *Report) addOthers() {
	for _, other := range r.Ranks[min(1, len(r.Ranks)):] {
		r.PeakGPU, r.PeakHost, r.PeakDisk = max(r.PeakGPU, other.PeakGPU), max(r.PeakHost, other.PeakHost), max(r.PeakDisk, other.PeakDisk)
		r.Traffic = r.Traffic.Plus(other.Traffic)
		for tier, peaks := range other.Reservations {
			if r.Reservations[tier] == nil {
				r.Reservations[tier] = map[string]int64{}
			}
			for name, peak := range peaks {
				r.Reservations[tier][name] = max(r.Reservations[tier][name], peak)
			}
		}
	}
}

// describeRanks is nil unless the query ran on several.
func (r *Report) describeRanks() *explain.Ranks {
	if len(r.Ranks) < 2 && r.Retries == 0 {
		return nil
	}
	out := &explain.Ranks{Retries: r.Retries}
	for _, rank := range r.Ranks {
		described := explain.Rank{
			Address: rank.Address, Device: string(rank.Device), Seconds: rank.Seconds, Sent: rank.Sent, Received: rank.Received,
			Messages: rank.Messages, Peak: rank.PeakHost, Spilled: rank.Usage().Spilled.Total(),
		}
		if rank.Device != CPU {
			described.Peak = rank.PeakGPU
		}
		for _, s := range rank.Stages {
			described.Stages = append(described.Stages, explain.RankStage{Rows: s.Rows, Bytes: s.Bytes, Seconds: s.Seconds})
		}
		out.Each = append(out.Each, described)
	}
	return out
}
