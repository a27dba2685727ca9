// Package replaydiff finds where two pieces of evidence part, or where one parts from a package's simulation. It serves
// samebits diff and samebits replay.
//
// Hashes alone may narrow a difference only to a span of ticks. To get the exact tick and the values, a file's inputs are
// played again on a worker. If that run has the file's hashes, it stands in for the machine that wrote the file.
package replaydiff

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/samebits/samebits/internal/record/evidence"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/shipped/structure"
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/replay"
)

// A comparison is a diff in the making.
type comparison struct {
	result.ReplayDiff
	sides   [2]side
	strayed bool // a local replay has crashed, or has given another hash than a file
}

var sideNames = result.DiffSides()

// A side is a file, and a local run that agrees with it and so can fill its gaps.
type side struct {
	*evidence.Evidence
	local *localRun
}

func (s side) knownHashes() evidence.Hashes {
	if s.local != nil {
		return s.local.Hashes
	}
	return s.Hashes
}

func (s side) state(ctx context.Context, tick int) ([]sim.Field, bool, error) {
	if fields, ok := s.StateAt(tick); ok {
		return fields, true, nil
	}
	return s.local.stateAt(ctx, tick)
}

// Compare finds where two files part. With workers, it also plays each side's inputs on them.
func Compare(ctx context.Context, a, b *evidence.Evidence, locals []*client.Worker) (*result.ReplayDiff, error) {
	d := &comparison{
		ReplayDiff: result.ReplayDiff{Version: result.Version, Status: result.Fail, Agreed: -1, Files: [2]result.ReplayFile{a.Summary(), b.Summary()}},
		sides:      [2]side{{Evidence: a}, {Evidence: b}},
	}
	if err := d.judge(ctx, locals); err != nil {
		return nil, err
	}
	d.weighCauses()
	return &d.ReplayDiff, nil
}

func (d *comparison) judge(ctx context.Context, locals []*client.Worker) error {
	a, b := d.sides[0].Evidence, d.sides[1].Evidence
	d.Mismatch = mismatch(a, b)
	if d.Mismatch != "" {
		if a.Kind == result.KindSnapshot && b.Kind == result.KindSnapshot {
			fields := onEqualTerms(d.sides, a.States[0].Fields, b.States[0].Fields)
			d.Divergence = result.CompareAll(a.States[0].Tick, fields[0], fields[1])
		}
		return nil
	}
	var err error
	if a.Recording != nil && b.Recording != nil {
		if d.Inputs, err = compareInputs(a, b); err != nil {
			return err
		}
	}
	if err := d.replayOnAll(ctx, locals); err != nil {
		return err
	}
	if d.Agreed, d.Divergence, err = locate(ctx, d.sides); err != nil {
		return err
	}
	if d.Tick != nil || d.Inputs != nil && !d.Inputs.Same {
		return nil
	}
	d.Message = d.doubt()
	switch {
	case d.Message != "":
		d.Status = result.Skip
	case d.strayed:
		d.Status = result.Fail
	case d.sides[0].local != nil:
		d.Status = result.Pass
		return d.sides[0].local.worker.RequireState(ctx, d.sides[0].local.Match())
	default:
		d.Status = result.Pass
	}
	return nil
}

// doubt says why two files in which no difference was found may differ all the same, or is empty.
func (d *comparison) doubt() string {
	const remedy = "; a package whose replay agrees with both can supply more"
	a, b := d.sides[0], d.sides[1]
	for i, s := range d.sides {
		if s.LastTick() == 0 && a.Kind != result.KindSnapshot && b.Kind != result.KindSnapshot {
			return sideNames[i] + " ends before its first tick"
		}
	}
	switch shared := min(a.LastTick(), b.LastTick()); {
	case d.Agreed < 0:
		return "they have no tick's hash in common" + remedy
	case d.Agreed < shared:
		return fmt.Sprintf("they agree through tick %d and both reach tick %d, but have no later hash in common%s", d.Agreed, shared, remedy)
	case a.Stateless() || b.Stateless():
		return client.ErrEmptyState.Error()
	}
	return ""
}

func mismatch(a, b *evidence.Evidence) string {
	switch {
	case a.Scenario != b.Scenario:
		return fmt.Sprintf("A is of scenario %q and B of %q", a.Scenario, b.Scenario)
	case a.Seed != b.Seed:
		return fmt.Sprintf("A has seed %d and B has seed %d", a.Seed, b.Seed)
	case a.Settings != nil && b.Settings != nil && !bytes.Equal(a.Settings, b.Settings):
		return fmt.Sprintf("A has the settings %.100q and B has %.100q", a.Settings, b.Settings)
	case a.Recording != nil && b.Recording != nil && a.Players != b.Players:
		return fmt.Sprintf("A has %d players and B has %d", a.Players, b.Players)
	case a.Kind == result.KindSnapshot && b.Kind == result.KindSnapshot && a.LastTick() != b.LastTick():
		return fmt.Sprintf("A is of tick %d and B of tick %d", a.LastTick(), b.LastTick())
	}
	return ""
}

func compareInputs(a, b *evidence.Evidence) (*result.InputComparison, error) {
	var readers [2]*replay.Reader
	for i, e := range []*evidence.Evidence{a, b} {
		var err error
		if readers[i], err = replay.NewReader(bytes.NewReader(e.Recording.File())); err != nil {
			return nil, err
		}
	}
	common := min(a.Ticks, b.Ticks)
	for range common {
		var ticks [2]replay.Tick
		for i, reader := range readers {
			var err error
			if ticks[i], err = reader.Next(); err != nil {
				return nil, err
			}
		}
		for player, want := range ticks[0].Inputs {
			if got := ticks[1].Inputs[player]; !bytes.Equal(want, got) || (want == nil) != (got == nil) {
				return &result.InputComparison{Tick: ticks[0].Number, Player: &player, Want: inputText(want), Got: inputText(got)}, nil
			}
		}
	}
	return &result.InputComparison{Same: true, Tick: common}, nil
}

func inputText(input sim.Input) string {
	switch {
	case input == nil:
		return "nil"
	case len(input) == 0:
		return "empty"
	}
	return fmt.Sprintf("%#x", []byte(input))
}

// locate returns the last tick known to agree, and the first known to differ, with its values if both sides have them.
func locate(ctx context.Context, sides [2]side) (agreed int, d result.Divergence, err error) {
	a, b := sides[0], sides[1]
	agreed, tick := a.knownHashes().Part(b.knownHashes())
	edited, err := firstEdited(ctx, a, b)
	if err != nil {
		return 0, d, err
	}
	if edited >= 0 && (tick < 0 || edited < tick) {
		agreed, tick = -1, edited
	}
	if tick < 0 {
		return agreed, d, nil
	}
	var fields [2][]sim.Field
	for i, s := range sides {
		var known bool
		if fields[i], known, err = s.state(ctx, tick); !known || err != nil {
			return agreed, result.At(tick), err
		}
	}
	fields = onEqualTerms(sides, fields[0], fields[1])
	return agreed, result.CompareAll(tick, fields[0], fields[1]), nil
}

// firstEdited returns the first tick at which the stored values differ, or -1. The hashes say so too, unless
// someone has edited a file.
func firstEdited(ctx context.Context, a, b side) (int, error) {
	if b.Kind == result.KindSnapshot {
		a, b = b, a
	}
	for _, state := range a.States {
		other, known := b.StateAt(state.Tick)
		if a.Kind == result.KindSnapshot {
			var err error
			if other, known, err = b.state(ctx, state.Tick); err != nil {
				return 0, err
			}
		}
		// As in the hash, names don't count.
		fields := onEqualTerms([2]side{a, b}, state.Fields, other)
		if known && !slices.EqualFunc(fields[0], fields[1], func(x, y sim.Field) bool { return x.Value == y.Value }) {
			return state.Tick, nil
		}
	}
	return -1, nil
}

// onEqualTerms leaves the members of sets out of two states if either side's file is of the first release, which has none.
func onEqualTerms(sides [2]side, a, b []sim.Field) [2][]sim.Field {
	isMember := func(f sim.Field) bool { return f.Value.Type() == structure.Member }
	for _, s := range sides {
		if len(s.States) > 0 && s.States[0].StateHash == (sim.Hash{}) {
			return [2][]sim.Field{slices.DeleteFunc(slices.Clone(a), isMember), slices.DeleteFunc(slices.Clone(b), isMember)}
		}
	}
	return [2][]sim.Field{a, b}
}
