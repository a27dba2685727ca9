package replaydiff

import (
	"context"
	"fmt"

	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/workers"
	"github.com/samebits/samebits/sim"
)

// CheckScenario fails unless the worker has the scenario that the evidence is of.
func (e *Evidence) CheckScenario(w *workers.Worker) error {
	if _, ok := w.Scenario(e.Scenario); ok {
		return nil
	}
	return fmt.Errorf("%s is of scenario %q, and the package has only %s", e.Path, e.Scenario, w.ScenarioNames())
}

// A localRun is a recording's inputs, played here. It has the hash of every tick, which a file lacks.
type localRun struct {
	worker    *workers.Worker
	recording []byte
	marks     marks
}

func playLocally(ctx context.Context, w *workers.Worker, recording []byte, until int) (*localRun, error) {
	s, err := w.Follow(ctx, recording, until)
	if err != nil {
		return nil, err
	}
	s.Close()
	return &localRun{w, recording, marksOf(s.Trace)}, nil
}

func marksOf(trace workers.Trace) marks {
	all := make(marks, len(trace.Hashes))
	for tick, hash := range trace.Hashes {
		all[tick] = mark{tick, hash}
	}
	return all
}

// stateAt plays again, and returns false if that does not lead to the same hash.
func (r *localRun) stateAt(ctx context.Context, tick int) ([]sim.Field, bool, error) {
	if r == nil || tick >= len(r.marks) {
		return nil, false, nil
	}
	s, err := r.worker.Follow(ctx, r.recording, tick)
	if err != nil {
		return nil, false, err
	}
	defer s.Close()
	state, err := s.State()
	return state.Fields, s.Digest() == r.marks[tick].hash, err
}

// Snapshot returns the file of a snapshot at one tick of a recording, as a worker computes it. If the worker
// has left the recording's hashes by then, the caveat is a clause that says so.
func Snapshot(ctx context.Context, e *Evidence, w *workers.Worker, tick int) (file []byte, caveat string, err error) {
	if err := e.CheckScenario(w); err != nil {
		return nil, "", err
	}
	s, err := w.Follow(ctx, e.Recording, tick)
	if err != nil {
		return nil, "", err
	}
	defer s.Close()
	if agreed, parted := e.marks.part(marksOf(s.Trace)); parted >= 0 {
		caveat = ", which is not the recorded state: this run parts from the replay " + report.Span(agreed, parted)
	}
	file, err = s.Snapshot()
	return file, caveat, err
}
