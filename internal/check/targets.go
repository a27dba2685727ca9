package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/internal/workers"
)

// TargetRun is a scenario's run on one target.
type TargetRun struct {
	Worker *workers.Worker
	Trace  workers.Trace
	// Comparison is with the host's run, or for PerFloatClass with the first run of the same class.
	// The first of a class is compared with a rerun of itself. The host has none.
	Comparison result.Result

	crashed bool
}

// usable reports whether the run ended, and would end the same way again.
func (t TargetRun) usable() bool {
	return !t.crashed && (t.Comparison.Status != result.Fail || t.Comparison.Check == result.Reference)
}

// OnTargets compares each of a fleet's runs with the host's and with the golden.
func (c *Checker) OnTargets(ctx context.Context, host HostRun, fleet Fleet) ([]result.Result, error) {
	sc := host.Scenario
	own, _ := c.Host.Scenario(sc.Name)
	// Goldens are of a scenario's own seed.
	headline := result.Golden
	if sc.Seed != own.Seed {
		headline = result.Reference
	}

	var results []result.Result
	if host.Unfit != "" {
		for _, w := range fleet.Workers {
			results = append(results, skipped(newResult(sc, w, headline), result.Blocked, host.Unfit))
		}
	} else {
		runs, err := c.Play(ctx, host, fleet)
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			if run.Worker != c.Host {
				results = append(results, run.Comparison)
			}
			if headline == result.Golden && run.usable() && slices.Contains(fleet.Workers, run.Worker) {
				results = append(results, c.Goldens.Judge(sc, run, runs, c.Targets != nil))
			}
		}
	}
	for _, plan := range fleet.Absent {
		r := result.Result{Scenario: sc.Name, Seed: sc.Seed, Target: plan.Name, Check: headline}
		results = append(results, skipped(r, result.Unavailable, plan.Missing))
	}
	return c.finish(results...), nil
}

// Play runs a scenario on a fleet and compares the runs with each other. The host's comes first.
func (c *Checker) Play(ctx context.Context, host HostRun, fleet Fleet) ([]TargetRun, error) {
	sc := host.Scenario
	others := slices.DeleteFunc(slices.Clone(fleet.Workers), func(w *workers.Worker) bool { return w == c.Host })
	runs, err := Parallel(ctx, others, func(ctx context.Context, w *workers.Worker) (TargetRun, error) {
		return c.trace(ctx, w, sc)
	})
	if err != nil {
		return nil, err
	}
	runs = slices.Insert(runs, 0, TargetRun{Worker: c.Host, Trace: host.Trace})

	comparisons, err := Parallel(ctx, runs[1:], func(ctx context.Context, run TargetRun) (result.Result, error) {
		return c.compareWithFirst(ctx, sc, run, runs)
	})
	for i, comparison := range c.finish(comparisons...) {
		runs[i+1].Comparison = comparison
	}
	return runs, err
}

func (c *Checker) compareWithFirst(ctx context.Context, sc worker.Scenario, run TargetRun, runs []TargetRun) (result.Result, error) {
	first := runs[slices.IndexFunc(runs, func(other TargetRun) bool {
		return other.Worker == run.Worker || !other.crashed && mustAgree(sc, other.Worker, run.Worker)
	})]
	// A crash is the news only if nothing went wrong before it.
	if _, differs := first.Trace.FirstDifference(run.Trace); run.crashed && !differs {
		return run.Comparison, nil
	}
	if first.Worker == run.Worker {
		return c.rerun(ctx, sc, run)
	}
	r := newResult(sc, run.Worker, result.Reference)
	r.Against = first.Worker.Plan.Name
	r, err := c.compare(ctx, r, sc, first, run)
	if crash := run.Comparison; run.crashed {
		r.Message = fmt.Sprintf("then, at tick %d: %s", *crash.Tick, crash.Message)
	}
	return r, err
}

func (c *Checker) rerun(ctx context.Context, sc worker.Scenario, run TargetRun) (result.Result, error) {
	again, err := c.trace(ctx, run.Worker, sc)
	if err != nil || again.crashed {
		return again.Comparison, err
	}
	if tick, differs := run.Trace.FirstDifference(again.Trace); differs {
		return rerunOn(ctx, run.Worker, sc, tick)
	}
	return newResult(sc, run.Worker, result.Rerun), nil
}

func mustAgree(sc worker.Scenario, a, b *workers.Worker) bool {
	return !sc.PerFloatClass || a.Class() == b.Class()
}

func (c *Checker) trace(ctx context.Context, w *workers.Worker, sc worker.Scenario) (TargetRun, error) {
	defer c.takeSlot()()
	run := TargetRun{Worker: w}
	var err error
	if run.Trace, err = w.Trace(ctx, sc); err != nil {
		run.crashed = true
		run.Comparison, err = crashed(newResult(sc, w, result.Run), err)
	}
	return run, err
}

// compare completes a result for two runs. If they differ, it plays both again to get the values.
func (c *Checker) compare(ctx context.Context, r result.Result, sc worker.Scenario, want, got TargetRun) (result.Result, error) {
	tick, differs := want.Trace.FirstDifference(got.Trace)
	if !differs {
		return r, nil
	}
	defer c.takeSlot()()
	var sessions [2]*workers.Session
	for i, run := range []TargetRun{want, got} {
		session, err := run.Worker.Play(ctx, worker.Start{Scenario: sc}, tick)
		if err != nil {
			return crashed(newResult(sc, run.Worker, result.Run), err)
		}
		defer session.Close()
		if at, differs := session.FirstDifference(run.Trace); differs {
			return rerunOn(ctx, run.Worker, sc, at)
		}
		sessions[i] = session
	}
	d, err := compareNow(sessions[0], sessions[1])
	if err == nil && c.Growth && !got.crashed {
		d.Growth, err = growth(sessions[0], sessions[1], sc.Ticks)
	}
	if err != nil {
		return crashed(r, err)
	}
	if r = diverged(r, d); want.Trace.Inputs != got.Trace.Inputs {
		r.Message = "the scenario's Input function also gives other bytes here"
	}
	return r, nil
}

// rerunOn reports a target that gave two results, with the values if it will do so again.
func rerunOn(ctx context.Context, w *workers.Worker, sc worker.Scenario, tick int) (result.Result, error) {
	r := newResult(sc, w, result.Rerun)
	outcome, err := race(ctx, w, sc, slices.Repeat([]trial{{check: result.Rerun}}, reruns))
	if err != nil {
		return crashed(r, err)
	} else if outcome.unrepeatable() {
		return outcome.verdict(result.Rerun), nil
	}
	return differsOverTime(r, tick, nil), nil
}

// growth samples the distance between two sessions from their tick on, most densely at the start.
func growth(want, got *workers.Session, ticks int) ([]result.Sample, error) {
	const steps = 32
	var samples []result.Sample
	first := want.Tick()
	for step := range steps + 1 {
		tick := first + int(float64(ticks-first)*math.Pow(float64(step)/steps, 2))
		if step > 0 && tick == want.Tick() {
			continue
		}
		got.Ask(worker.Step{Until: tick})
		var states [2]workers.State
		for i, session := range []*workers.Session{want, got} {
			err := session.StepTo(tick)
			if err == nil {
				states[i], err = session.State()
			}
			if err != nil {
				return nil, err
			}
		}
		samples = append(samples, result.Measure(tick, states[0].Fields, states[1].Fields))
	}
	return samples, nil
}
