package check

import (
	"context"
	"slices"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/internal/workers"
)

// HostRun is a scenario's run on the host, with the checks that need no second platform.
type HostRun struct {
	Scenario worker.Scenario
	Trace    workers.Trace
	Results  []result.Result
	Warnings []result.Warning
	// Unfit says why nothing can be compared with this run, if that is so.
	Unfit string
}

const (
	reruns = 3
	// Before another check takes the blame, more reruns make sure that the fault is not a rare one of chance.
	confirmingReruns = 8
)

// trials lists the ways of playing a scenario that must change nothing.
func trials() []trial {
	const hour = 3600
	environment := func(setting string, utcOffset int) trial {
		return trial{check: result.Environment, setting: setting, utcOffset: utcOffset}
	}
	return append(slices.Repeat([]trial{{check: result.Rerun}}, reruns),
		trial{check: result.SecondMatch},
		// What one match leaves in a cache is right for the next, unless that is another.
		trial{check: result.SecondMatch, afterOtherSeed: true},
		environment("GOMAXPROCS=1", 0),
		environment("GOMAXPROCS=7", 0),
		// The offsets do the work where there is no zone database, and on Windows, which ignores TZ.
		environment("TZ=Asia/Tokyo", 9*hour),
		environment("TZ=Pacific/Marquesas", -9*hour-hour/2),
		environment("GOGC=1", 0),
		trial{check: result.Rollback, mode: worker.Rollback},
		trial{check: result.Rejoin, mode: worker.Rejoin},
	)
}

// OnHost plays a scenario on the host with some of [result.HostChecks].
func (c *Checker) OnHost(ctx context.Context, sc worker.Scenario, checks ...result.Check) (HostRun, error) {
	defer c.takeSlot()()
	run := HostRun{Scenario: sc}
	chosen := slices.DeleteFunc(trials(), func(t trial) bool { return !slices.Contains(checks, t.check) })
	outcome, err := race(ctx, c.Host, sc, append(chosen, otherInputs))
	if err == nil && slices.Contains(checks, result.Observer) && !outcome.unrepeatable() {
		var observer result.Result
		observer, err = observe(ctx, c.Host, sc, outcome.finalState)
		outcome.results = append(outcome.results, observer)
	}
	if err == nil && result.AnyFailed(outcome.results) && !outcome.unrepeatable() {
		var again raceOutcome
		again, err = race(ctx, c.Host, sc, slices.Repeat([]trial{{check: result.Rerun}}, confirmingReruns))
		if again.unrepeatable() {
			outcome = again
		} else if tick, differs := again.trace.FirstDifference(outcome.trace); differs {
			outcome = raceOutcome{results: []result.Result{differsOverTime(newResult(sc, c.Host, result.Rerun), tick, outcome.results)}}
		}
	}
	if err != nil {
		crash, err := crashed(newResult(sc, c.Host, result.Run), err)
		run.Results, run.Unfit = c.finish(crash), "the simulation crashes on the host"
		return run, err
	}

	run.Trace = outcome.trace
	if outcome.unrepeatable() {
		run.Unfit = "a rerun already differs"
	}
	for _, check := range checks {
		r := outcome.verdict(check)
		if run.Unfit != "" && check != result.Rerun {
			r = skipped(newResult(sc, c.Host, check), result.Blocked, run.Unfit)
		}
		run.Results = append(run.Results, c.finish(r)...)
	}
	for _, message := range outcome.warnings {
		run.Warnings = append(run.Warnings, result.Warning{Scenario: sc.Name, Message: message})
	}
	return run, nil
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
	return failed(r, result.Diverged, "runs agree side by side, but not one after the other: does it read the clock?")
}
