// Package evidence holds what a run gave, in one form wherever it came from: a live run, a golden, a record, a bundle,
// a replay, a snapshot or a desync report. So diff and explain are written once, for all of them.
//
// No source holds everything. A replay has all the inputs but only some hashes, a golden has the start of every tick's
// hash, and a snapshot has the values of one tick. What one lacks can be supplied by a live run that gives its hashes.
package evidence

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/samebits/samebits/desync"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/shipped/pinning"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/replay"
)

// Evidence is what one source knows of a match.
type Evidence struct {
	Path string // empty for a live run
	Kind result.ReplayKind

	// Header says which match it was and who played it, as far as the source does.
	replay.Header
	SettingsDigest string // of those that a script was played with
	Package        string // that holds the scenario, if the source says
	Pinning        pinning.Kind
	Class          string // the float class that a golden is for, if it is for one

	Origin result.Origin // of a record: the commit that was checked

	Recording *protocol.Recording // the inputs, if they were recorded
	Scripted  bool                // the inputs were those of the scenario's own script
	Ticks     int                 // for which the inputs are known
	Cut       bool                // the recording stops before its end mark
	Lost      error               // why a desync report has no recording

	Hashes Hashes            // never empty in a file
	States []replay.Snapshot // in order of their ticks

	Report  *desync.Report  // of a desync report: the session's side of the story
	Failure *result.Outcome // of a bundle: the check that failed. Its first bad tick is among the states.
}

// OfRun returns the evidence of a match that was played here.
func OfRun(match protocol.Scenario, played trace.Trace) *Evidence {
	e := ofMatch(result.KindRun, match)
	e.Hashes = HashesOf(played)
	return e
}

func ofMatch(kind result.ReplayKind, match protocol.Scenario) *Evidence {
	return &Evidence{
		Kind: kind, Header: replay.Header{Scenario: match.Name, Seed: match.Seed, Players: match.Players},
		Recording: match.Recording, Scripted: match.Recording == nil, Ticks: match.Ticks, SettingsDigest: match.SettingsDigest,
	}
}

// Playable reports whether the inputs are known, so that a worker can play [Evidence.Match].
func (e *Evidence) Playable() bool { return e.Recording != nil || e.Scripted }

// Match returns the match, for a worker to play.
func (e *Evidence) Match() protocol.Scenario {
	return protocol.Scenario{Name: e.Scenario, Seed: e.Seed, Players: e.Players, Ticks: e.Ticks, Recording: e.Recording}
}

// Scenarios is what a worker can play.
type Scenarios interface {
	Scenario(name string) (protocol.Scenario, bool)
	ScenarioNames() string
}

// CheckScenario fails unless a worker has the scenario that the evidence is of, and can have its settings.
func (e *Evidence) CheckScenario(worker Scenarios) error {
	switch own, ok := worker.Scenario(e.Scenario); {
	case !ok:
		return fmt.Errorf("%s is of scenario %q, and the package has only %s", e.Path, e.Scenario, worker.ScenarioNames())
	case e.Scripted && e.SettingsDigest != own.SettingsDigest:
		return fmt.Errorf("%s is of other settings than %s has now: check out the commit that made it", e.Path, e.Scenario)
	}
	return nil
}

// LastTick returns the last tick that has a hash.
func (e *Evidence) LastTick() int { return e.Hashes[len(e.Hashes)-1].Tick }

// Part returns the last tick whose hash a run gives too, and the first whose hash it does not. Each is -1 if there is none.
func (e *Evidence) Part(played trace.Trace) (agreed, tick int) {
	agreed, tick = e.Hashes.Part(HashesOf(played))
	// The run may have crashed between two of them.
	if last := len(played.Digests) - 1; tick < 0 && last < e.Ticks {
		tick = max(last, 0)
	}
	return agreed, tick
}

// StateAt returns the values of a tick, if the evidence has them.
func (e *Evidence) StateAt(tick int) ([]sim.Field, bool) {
	i, ok := slices.BinarySearchFunc(e.States, tick, func(s replay.Snapshot, tick int) int { return cmp.Compare(s.Tick, tick) })
	if !ok {
		return nil, false
	}
	return e.States[i].Fields, true
}

// Summary describes the source for a report.
func (e *Evidence) Summary() result.ReplayFile {
	f := result.ReplayFile{
		Path: e.Path, Kind: e.Kind, Scenario: e.Scenario, Seed: e.Seed, Tick: e.Ticks, Cut: e.Cut,
		Build: e.Build, OS: e.Fingerprint.OS, Arch: e.Fingerprint.Arch, Go: e.Fingerprint.Go, Class: e.Fingerprint.Class(),
	}
	if e.Kind == result.KindSnapshot {
		f.Tick = e.LastTick()
	}
	if e.Report != nil {
		f.Player, f.Ending = e.Report.Player, e.Report.Error
	}
	if e.Lost != nil {
		f.Lost = e.Lost.Error()
	}
	return f
}

// Stateless reports whether the states are empty, or the hashes those of a simulation that never writes a value.
func (e *Evidence) Stateless() bool {
	if len(e.States) > 0 {
		return !slices.ContainsFunc(e.States, func(s replay.Snapshot) bool { return len(s.Fields) > 0 })
	}
	return e.isOf(emptyGame{}) || e.isOf(emptyGame{scopes: 1})
}

// An emptyGame writes some scopes with nothing in them, as Value does for a struct whose fields are all left out.
type emptyGame struct{ scopes int }

func (emptyGame) Step(int, []sim.Input) {}

func (g emptyGame) State(w *sim.Writer) {
	for range g.scopes {
		w.Value("", struct{}{})
	}
}

// isOf reports whether a game without inputs gives all of the hashes.
func (e *Evidence) isOf(game emptyGame) bool {
	m, err := sim.Start(sim.Scenario{New: func(uint64) sim.Simulation { return game }})
	for _, known := range e.Hashes {
		for err == nil && m.Tick() < known.Tick {
			err = m.Step(nil)
		}
		if err != nil || !known.Is(m.Hash()) {
			return false
		}
	}
	return true
}
