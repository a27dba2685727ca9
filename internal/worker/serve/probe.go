package serve

import (
	"math"
	"slices"

	"github.com/samebits/samebits/internal/shipped/reach"
	"github.com/samebits/samebits/internal/worker/floatmode"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim/rewind"
)

// A probe is the state of a [protocol.Probe].
type probe struct {
	seen     protocol.Probed
	saved    any // what Save last returned
	snapshot rewind.Snapshot
}

// probed lets a disturbance happen, under the eyes of the run's probe.
func (r *run) probed(disturb disturbance) error {
	if !r.Probe.Compare && !r.Probe.Undo {
		return disturb()
	}
	game, p := r.game.Simulation, &r.probe
	before := reach.Leaves(game)
	if r.Probe.Undo && p.seen.Refusal == "" {
		if err := p.snapshot.Save(&game); err != nil {
			p.seen.Refusal = err.Error()
		}
	}
	if err := disturb(); err != nil {
		return err
	}
	changes := reach.Compare(before, reach.Leaves(r.game.Simulation))
	if r.Probe.Compare {
		p.note(r.tick, changes)
	}
	if !r.Probe.Undo || p.seen.Refusal != "" {
		return nil
	}
	var redo []func()
	for _, change := range changes {
		if change.Field == r.Probe.Keep {
			redo = append(redo, change.Again())
		}
	}
	p.snapshot.Load()
	r.game.Simulation = game
	for _, again := range redo {
		again()
	}
	return nil
}

func (p *probe) note(tick int, changes []reach.Change) {
	const mostFields = 100
	var shared map[uintptr]bool
	for _, change := range changes {
		if len(p.seen.Changes) == mostFields || slices.ContainsFunc(p.seen.Changes, func(c protocol.Change) bool { return c.Field == change.Field }) {
			continue
		}
		if shared == nil {
			shared = map[uintptr]bool{}
			for _, leaf := range reach.Leaves(p.saved) {
				shared[leaf.Address()] = leaf.Address() != 0
			}
		}
		before, after := change.Before, change.After
		a, b := before.Float(), after.Float()
		p.seen.Changes = append(p.seen.Changes, protocol.Change{Field: change.Field, Path: before.Path, Tick: tick, Before: before.String(), After: after.String(),
			Rounded: math.Abs(a-b) < math.Abs(a)/1000, Shared: shared[before.Address()], Reference: before.Reference})
	}
}

func (r *run) enterFloatMode() {
	if r.Probe.FloatMode != "" && r.tick == r.Probe.From {
		floatmode.Enter(r.Probe.FloatMode)
	}
}
