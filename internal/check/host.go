package check

import (
	"context"
	"slices"
	"time"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/subject"
	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/client"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim"
)

// A hostRun is a scenario's run on the host, with the checks that need no second platform.
type hostRun struct {
	scenario protocol.Scenario
	trace    trace.Trace
	results  []result.Result
	warnings []result.Warning
	// unfit says why nothing can be compared with this run, if that is so. The first result is then to blame.
	unfit string
}

const (
	// Before another check takes the blame, further reruns make sure that the fault is not a rare one of chance.
	furtherReruns = 8
	// A scenario that starts and plays as quickly as this gets them in any case, since they cost next to nothing.
	cheapPlay = 20 * time.Millisecond
)

// onHost plays a scenario on the host with some of [result.HostChecks], rerun first.
func (c *Checker) onHost(ctx context.Context, sc protocol.Scenario, checks ...result.Check) (run hostRun, err error) {
	defer c.takeSlot()()
	began := time.Now()
	defer func() { shareTime(run.results, time.Since(began)) }()
	run.scenario = sc
	l, err := c.leadChecks(ctx, sc, slices.DeleteFunc(slices.Clone(checks), func(check result.Check) bool {
		_, excused := c.excused(sc, check)
		return excused
	}))
	if err != nil {
		crash, err := crashed(newResult(sc, c.Host.Name, result.Run), err)
		run.results, run.unfit = []result.Result{crash}, "the simulation crashes on the host"
		return run, err
	}

	if run.trace = l.trace; l.unrepeatable() {
		run.unfit = "a rerun already differs"
	}
	for _, check := range checks {
		r, excused := c.excused(sc, check)
		switch {
		case excused:
		case run.unfit != "" && check != result.Rerun:
			r = r.Skipped(result.Blocked, run.unfit)
		default:
			r = l.verdict(check)
		}
		run.results = append(run.results, r)
	}
	if c.IgnoresZone(c.Host) && slices.ContainsFunc(run.results, func(r result.Result) bool { return r.Check == result.Environment && r.Status == result.Pass }) {
		l.warnings = append(l.warnings, "the environment check can't vary its time zone: on "+c.Host.GOOS+", Go and most other runtimes ignore TZ")
	}
	for _, message := range l.warnings {
		run.warnings = append(run.warnings, result.Warning{Scenario: sc.Name, Message: message})
	}
	return run, nil
}

// shareTime divides the time of runs that were played in step among the results that they gave.
func shareTime(results []result.Result, took time.Duration) {
	played := slices.DeleteFunc(slices.Clone(results), func(r result.Result) bool { return r.Status == result.Skip })
	for i, r := range results {
		if r.Status != result.Skip {
			results[i].Took = took / time.Duration(len(played))
		}
	}
}

// IgnoresZone reports whether [result.TimeZone] does not reach a worker's subject. A worker of
// scenarios sets the zone itself, but a program has only its system to do that.
func (c *Checker) IgnoresZone(w *client.Worker) bool {
	_, isProgram := c.About.Lacks[subject.Drive]
	return isProgram && (w.GOOS == "windows" || w.GOOS == "js")
}

func (c *Checker) leadChecks(ctx context.Context, sc protocol.Scenario, checks []result.Check) (lead, error) {
	chosen := slices.DeleteFunc(trials(), func(t trial) bool { return !slices.Contains(checks, t.check) })
	if _, excused := c.excused(sc, ""); !excused {
		chosen = append(chosen, otherInputs)
	}
	var unobserved func() (sim.Hash, error)
	if slices.Contains(checks, result.Observer) {
		var stop func()
		unobserved, stop = playUnobserved(ctx, c.Host, sc)
		defer stop()
	}
	l, err := leadTrials(ctx, c.Host, sc, chosen)
	if err == nil && unobserved != nil && !l.unrepeatable() {
		var observer result.Result
		observer, err = observe(ctx, c.Host, sc, l.finalState, unobserved)
		l.results = append(l.results, observer)
	}
	if cheap := l.played < cheapPlay && len(checks) > 1; err != nil || l.unrepeatable() || !result.AnyFailed(l.results) && !cheap {
		return l, err
	}

	further := rerunTrials(furtherReruns)
	if l.verdict(result.Environment).Status == result.Fail {
		further = append(further, singleSettings()...)
	}
	if second := l.verdict(result.SecondMatch); second.Status == result.Fail && second.Fields == nil {
		further = append(further, afterOwnSeed)
	}
	again, err := leadTrials(ctx, c.Host, sc, further)
	if again.unrepeatable() {
		return again, err
	}
	if tick, differs := again.trace.FirstDifference(l.trace); differs {
		return lead{results: []result.Result{differsOverTime(newResult(sc, c.Host.Name, result.Rerun), tick, l.results)}}, err
	}
	for _, check := range []result.Check{result.Environment, result.SecondMatch} {
		if narrower := again.verdict(check); narrower.Status == result.Fail {
			l.results = append(slices.DeleteFunc(l.results, func(r result.Result) bool { return r.Check == check }), narrower)
		}
	}
	return l, err
}

// differsOverTime fails a rerun whose runs agree side by side, but not one after the other. It takes
// the values from any check that saw the same tick differ.
func differsOverTime(r result.Result, tick int, seen []result.Result) result.Result {
	r.Divergence = result.At(tick)
	for _, other := range seen {
		if other.Fields != nil && *other.Tick == tick {
			r.Divergence = other.Divergence
		}
	}
	return r.Failed(result.Diverged, "runs agree side by side, but not one after the other: does it read the clock?")
}
