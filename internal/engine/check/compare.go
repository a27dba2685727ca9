package check

import (
	"context"
	"math"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/sys/parallel"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
)

// compare completes a verdict on two runs, whose sides it names already. If they differ, it plays both again to get
// the values. That also shows whether one of them does not repeat, which is then the verdict.
func (c *Checker) compare(ctx context.Context, v verdict, want, got targetRun) (verdict, error) {
	tick, differs := want.Trace.FirstDifference(got.Trace)
	if !differs {
		return v, nil
	}
	defer c.takeSlot()()
	runs := [2]targetRun{want, got}
	var sessions [2]*client.Session
	for i, run := range runs {
		session, err := run.worker.Play(ctx, protocol.Start{Scenario: got.Scenario}, tick)
		if err != nil {
			return crashedOn(run.worker, err)
		}
		defer session.Close()
		if at, differs := session.FirstDifference(run.Trace); differs {
			return unrepeatableOn(ctx, run.worker, got.Scenario, at)
		}
		sessions[i] = session
	}
	found, err := c.valuesAt(ctx, tick, runs, sessions)
	if err != nil {
		found, err = crashed(err)
	}
	found.Want, found.Got = v.Want, v.Got
	v.Finding = found
	return v, err
}

// valuesAt returns what differs between two runs, whose sessions stand at the tick where they part.
func (c *Checker) valuesAt(ctx context.Context, tick int, runs [2]targetRun, sessions [2]*client.Session) (result.Finding, error) {
	states, err := statesAt(sessions, tick)
	for i, run := range runs {
		if err == nil && run.worker.Interpret != nil {
			states[i], err = interpretedState(ctx, run, tick)
		}
	}
	found, want, got := diverged(tick, states[0], states[1]), runs[0], runs[1]
	if err != nil || got.crashed {
		return found, err
	}
	// Wazero's compiler has been checked only as far as this tick.
	if want.worker.Name != got.worker.Name && want.worker.GOARCH != "wasm" && got.worker.GOARCH != "wasm" {
		found.Runs = &[2]result.SideRun{{Target: want.worker.Name, Trace: want.Trace, State: states[0]}, {Target: got.worker.Name, Trace: got.Trace, State: states[1]}}
	}
	if states[0].Inputs != states[1].Inputs {
		found.Message = "the scenario's Input function also gives other bytes here"
	}
	if c.Growth {
		found.Growth, err = growth(sessions, got.Scenario.Ticks)
	}
	return found, err
}

func statesAt(sessions [2]*client.Session, tick int) ([2]trace.State, error) {
	return parallel.Both(func(i int) (trace.State, error) {
		if err := sessions[i].StepTo(tick); err != nil {
			return trace.State{}, err
		}
		return sessions[i].State()
	})
}

// unrepeatableOn reports a target that gave two results, with the values if it will do so again.
func unrepeatableOn(ctx context.Context, w *client.Worker, sc protocol.Scenario, tick int) (verdict, error) {
	r, err := playInStep(ctx, w, sc, baseline().own(plainRuns(reruns)...))
	found := earliest(r.observed, baseline())
	if err != nil {
		found, err = crashed(err)
	} else if !found.Fails {
		found = differsOverTime(tick, nil)
	}
	return verdict{Finding: found, check: baseline().Name, target: w.Name}, err
}

// growth samples the distance between two sessions from their tick on, most densely at the start.
func growth(sessions [2]*client.Session, ticks int) ([]result.Sample, error) {
	const steps = 32
	var samples []result.Sample
	first := sessions[0].Tick()
	for step := range steps + 1 {
		tick := first + int(float64(ticks-first)*math.Pow(float64(step)/steps, 2))
		if step > 0 && tick == sessions[0].Tick() {
			continue
		}
		states, err := statesAt(sessions, tick)
		if err != nil {
			return nil, err
		}
		samples = append(samples, result.Measure(tick, states[0].Fields, states[1].Fields))
	}
	return samples, nil
}
