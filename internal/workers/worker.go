package workers

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"time"

	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/sim"
)

// Worker is a package's scenarios, built for one target. Each session of it is a fresh process.
type Worker struct {
	Plan target.Plan
	worker.Description
	Diagnostics []byte // what the compiler printed

	launch  launcher
	timeout time.Duration
}

// InProcess returns a worker that plays scenarios in this process, as this program was built.
func InProcess(ctx context.Context, scenarios func() []sim.Scenario) (*Worker, error) {
	plan := target.Plan{Target: target.Target{Name: runtime.GOARCH, GOARCH: runtime.GOARCH}, Runner: target.Native}
	// This program may be emulated, or built for the race detector.
	w := &Worker{Plan: plan, launch: inProcess(scenarios), timeout: DefaultTimeout * emulationAllowance}
	return w, w.describe(ctx)
}

// Class returns the float class of the worker's target.
func (w *Worker) Class() string { return w.Fingerprint.Class() }

func (w *Worker) describe(ctx context.Context) error {
	s, err := w.connect(ctx, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	s.send(worker.Request{Describe: true})
	reply, err := s.receive(0, w.timeout+startAllowance)
	if crash, ok := AsCrash(err); ok {
		return errors.New(crash.What)
	} else if err != nil {
		return err
	}
	if reply.Description == nil || reply.Description.Protocol != worker.Protocol {
		return errors.New("this command and the library in go.mod are of different releases: run the command with `go tool samebits`")
	}
	w.Description = *reply.Description
	return nil
}

// Scenario returns the scenario of a name.
func (w *Worker) Scenario(name string) (worker.Scenario, bool) {
	for _, sc := range w.Scenarios {
		if sc.Name == name {
			return sc, true
		}
	}
	return worker.Scenario{}, false
}

// ScenarioNames lists what the worker holds, for a message.
func (w *Worker) ScenarioNames() string {
	var names []string
	for _, sc := range w.Scenarios {
		names = append(names, sc.Name)
	}
	return strings.Join(names, ", ")
}

// Play runs a scenario as far as a tick, in a session that the caller must close. After an error
// there is nothing to close.
func (w *Worker) Play(ctx context.Context, start worker.Start, until int, env ...string) (*Session, error) {
	s, err := w.connect(ctx, env)
	if err != nil {
		return nil, err
	}
	if err = s.Restart(start); err == nil {
		err = s.StepTo(until)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Trace plays a whole scenario. After a crash it returns the ticks before.
func (w *Worker) Trace(ctx context.Context, sc worker.Scenario) (Trace, error) {
	s, err := w.Play(ctx, worker.Start{Scenario: sc}, 0)
	if err != nil {
		return Trace{}, err
	}
	defer s.Close()
	err = s.StepTo(sc.Ticks)
	return s.Trace, err
}

// StateAt plays as far as a tick and returns the state there.
func (w *Worker) StateAt(ctx context.Context, start worker.Start, tick int) (State, error) {
	s, err := w.Play(ctx, start, tick)
	if err != nil {
		return State{}, err
	}
	defer s.Close()
	return s.State()
}

// Trace is what a run leaves.
type Trace struct {
	Hashes []sim.Hash // chained, by tick, from 0
	Inputs sim.Hash   // of all inputs, once the last tick is played
}

// Digest returns the last hash, which covers all the others.
func (t Trace) Digest() sim.Hash { return t.Hashes[len(t.Hashes)-1] }

// FirstDifference returns the first tick that both traces have and disagree on.
func (t Trace) FirstDifference(other Trace) (tick int, differs bool) {
	for tick := range min(len(t.Hashes), len(other.Hashes)) {
		if t.Hashes[tick] != other.Hashes[tick] {
			return tick, true
		}
	}
	return 0, false
}
