package check

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/samebits/samebits/internal/record/golden"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/run/fleet"
	"github.com/samebits/samebits/internal/run/subject"
	"github.com/samebits/samebits/internal/shipped/fielddigest"
	"github.com/samebits/samebits/internal/sys/parallel"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
)

// A targetRun is a match's run on one target.
type targetRun struct {
	golden.Run
	worker  *client.Worker
	crashed bool
	took    time.Duration
	// verdict is its crash, or how it compares with the first run that it must agree with. The host's run has none.
	verdict verdict
}

// usable reports whether the run did not crash, and would go the same way again.
func (t targetRun) usable() bool {
	return !t.crashed && (!t.verdict.Fails || t.verdict.check == result.Reference)
}

// withEnding notes in a verdict how the run ended, if it was played to the end.
func (t targetRun) withEnding(v verdict) verdict {
	if t.usable() && len(t.Trace.Digests) > t.Scenario.Ticks {
		v.ending = t.Trace.Last()
	}
	return v
}

func forGoldens(runs []targetRun) []golden.Run {
	plain := make([]golden.Run, len(runs))
	for i, run := range runs {
		plain[i] = run.Run
	}
	return plain
}

// onTargets compares each of a fleet's runs with the host's and with the golden.
func (c *Checker) onTargets(ctx context.Context, host hostRun, f fleet.Fleet) (verdicts []verdict, err error) {
	sc := host.match
	// Goldens are of a scenario's own seed and script.
	headline, use := result.Golden, goldenJudges
	if own, _ := c.Host.Scenario(sc.Name); sc.Seed != own.Seed || sc.Recording != nil || c.About.Golden == subject.GoldenNone || !c.wants(result.Golden) {
		headline, use = result.Reference, goldenIgnored
	}

	if !c.wants(headline) {
		return nil, nil
	}

	var runs []targetRun
	if host.blockedReason != "" {
		for _, w := range f.Workers {
			verdicts = append(verdicts, verdict{Finding: skip(result.Blocked, host.blockedReason), check: headline, target: w.Name})
		}
	} else if runs, err = c.playTargets(ctx, host, f, use); err != nil {
		return nil, err
	}
	for _, run := range runs {
		if run.worker != c.Host && (c.wants(result.Reference) || !run.usable()) {
			verdicts = append(verdicts, run.withEnding(run.verdict))
		}
		if use == goldenJudges && run.usable() && (run.worker != c.Host || slices.Contains(f.Workers, c.Host)) {
			judged := c.judgeByGolden(run, runs)
			if err := c.addGoldensLine(ctx, &judged.Finding, run); err != nil {
				return nil, err
			}
			verdicts = append(verdicts, run.withEnding(judged))
		}
	}
	for _, t := range f.Absent {
		verdicts = append(verdicts, verdict{Finding: skip(result.Unavailable, t.Missing), check: headline, target: t.Name})
	}
	return verdicts, nil
}

func (c *Checker) judgeByGolden(run targetRun, all []targetRun) verdict {
	found := c.Goldens.Judge(run.Run, forGoldens(all), c.Targets != nil)
	if found.Reason == result.NoGolden && c.About.Golden == subject.GoldenOptional {
		found = skip(result.NoGolden, found.Message)
	}
	return verdict{Finding: found, check: result.Golden, target: run.Target.Name}
}

// playTargets runs a match on a fleet and compares the runs with each other. The host's comes first.
func (c *Checker) playTargets(ctx context.Context, host hostRun, f fleet.Fleet, use goldenUse) ([]targetRun, error) {
	others := slices.DeleteFunc(slices.Clone(f.Workers), func(w *client.Worker) bool { return w == c.Host })
	runs, err := parallel.Map(ctx, others, func(ctx context.Context, w *client.Worker) (targetRun, error) {
		if c.mayStopEarly(host, w, use) {
			return c.traceBy(w, host.match, func() (trace.Trace, error) {
				return w.TraceBeside(ctx, host.match, host.trace, ticksAfterDiverging)
			})
		}
		return c.trace(ctx, w, host.match)
	})
	if err != nil {
		return nil, err
	}
	runs = slices.Insert(runs, 0, targetRun{Run: c.asRun(host), worker: c.Host})
	if err := c.confirmWasm(ctx, runs, use); err != nil {
		return nil, err
	}
	for i := range runs {
		runs[i].From, runs[i].Fields = c.provenanceOf(host), c.fieldsOf(ctx, runs[i], runs)
	}

	verdicts, err := parallel.Map(ctx, runs[1:], func(ctx context.Context, run targetRun) (verdict, error) {
		return c.compareWithFirst(ctx, run, runs)
	})
	for i, v := range verdicts {
		run := &runs[i+1]
		v.took = run.took
		run.verdict, run.Comparison = v, v.Finding
	}
	return runs, err
}

// ticksAfterDiverging is how far an emulator plays on once it has left the host, so that a crash which soon follows is reported too.
const ticksAfterDiverging = 60

// mayStopEarly reports whether a target is emulated, and so slow, and its verdicts are all decided once it has left the host's run.
func (c *Checker) mayStopEarly(host hostRun, w *client.Worker, use goldenUse) bool {
	// A record has the whole run, and a chart of growth must know of any crash.
	if !w.Emulated || c.Record != "" || c.Growth || c.lacks(driven) != "" || !mustAgree(host.match, c.Host, w) {
		return false
	}
	// If the host misses the golden, this may be the target that gives it.
	return use != goldenJudges || c.Goldens.JudgeAlone(c.asRun(host), true).Tick == nil
}

func (c *Checker) asRun(host hostRun) golden.Run {
	return golden.Run{Scenario: host.match, Target: c.Host.Summary(), Trace: host.trace}
}

// fieldsOf returns the function that plays a run again for the digests of its fields. Runs with the same hashes share
// that play, on the first of their targets, which spares the emulators.
func (c *Checker) fieldsOf(ctx context.Context, run targetRun, all []targetRun) func() ([]fielddigest.Field, error) {
	if run.crashed || c.lacks(driven) != "" {
		return func() ([]fielddigest.Field, error) { return nil, nil }
	}
	sc, hash := run.Scenario, run.Trace.Last().Hash
	w := all[slices.IndexFunc(all, func(other targetRun) bool { return !other.crashed && other.Trace.Last().Hash == hash })].worker
	play := func() ([]fielddigest.Field, error) {
		again, err := w.TraceOrCrashFrom(ctx, protocol.Start{Scenario: sc, Mode: protocol.ByField}, sc.Ticks)
		if err == nil && again.Last().Hash != hash {
			return nil, fmt.Errorf("%s on %s: %w", sc.Name, w.Name, errPlayedOtherwise)
		}
		return again.Fields, err
	}
	return sync.OnceValues(func() ([]fielddigest.Field, error) { return c.fieldDigests.Get(ctx, play, sc, hash) })
}

var errPlayedOtherwise = errors.New("it gave other hashes when it was played once more, so it depends on chance")

func (c *Checker) trace(ctx context.Context, w *client.Worker, sc protocol.Scenario) (targetRun, error) {
	return c.traceBy(w, sc, func() (trace.Trace, error) { return w.Trace(ctx, sc, sc.Ticks) })
}

func (c *Checker) traceBy(w *client.Worker, sc protocol.Scenario, play func() (trace.Trace, error)) (run targetRun, err error) {
	defer c.takeSlot()()
	run = targetRun{Run: golden.Run{Scenario: sc, Target: w.Summary()}, worker: w}
	began := time.Now()
	run.Trace, err = play()
	run.took = time.Since(began)
	if err != nil {
		run.crashed = true
		run.verdict, err = crashedOn(w, err)
	}
	return run, err
}

// crashedOn is [crashed] for a run that is compared with nothing.
func crashedOn(w *client.Worker, err error) (verdict, error) {
	found, err := crashed(err)
	return verdict{Finding: found, check: result.Run, target: w.Name}, err
}

func mustAgree(sc protocol.Scenario, a, b *client.Worker) bool {
	return !sc.PerFloatClass || a.Class() == b.Class()
}

// firstOfKind returns the run that another is compared with, which is itself if it comes before all that it must agree with.
func firstOfKind(run targetRun, runs []targetRun) targetRun {
	return runs[slices.IndexFunc(runs, func(other targetRun) bool {
		return other.worker == run.worker || !other.crashed && mustAgree(run.Scenario, other.worker, run.worker)
	})]
}

func (c *Checker) compareWithFirst(ctx context.Context, run targetRun, runs []targetRun) (verdict, error) {
	first, v := firstOfKind(run, runs), verdict{check: result.Reference, target: run.worker.Name}
	if why := run.Trace.Unsupported; why != "" {
		v.Finding = skip(result.NotApplicable, why)
		return v, nil
	}
	// A crash is reported only if nothing went wrong before it.
	if _, differs := first.Trace.FirstDifference(run.Trace); run.crashed && !differs {
		return run.verdict, nil
	}
	if first.worker == run.worker {
		return c.compareWithItself(ctx, run)
	}
	v.Want.Target = first.worker.Name
	v, err := c.compare(ctx, v, first, run)
	if why := first.Trace.Unsupported; why != "" && v.Passes() {
		v.Finding = v.Skipped(result.NotApplicable, "on "+first.worker.Name+", "+why)
	}
	if run.crashed {
		v.Message = fmt.Sprintf("then, at %s: %s", c.Scale().At(*run.verdict.Tick), run.verdict.Message)
	}
	return v, err
}

// compareWithItself is for a run that no other has to agree with. One that gives its golden has repeated an
// earlier run already, which spares an emulator half of its work, unless it has more than a golden sees.
func (c *Checker) compareWithItself(ctx context.Context, run targetRun) (verdict, error) {
	repeated := verdict{check: baseline().Name, target: run.worker.Name}
	if last := run.Trace.Last(); last == (trace.Digest{Hash: last.Hash}) && c.Goldens.JudgeAlone(run.Run, true).Passes() {
		return repeated, nil
	}
	defer c.takeSlot()()
	deviation, err := run.worker.Repeat(ctx, client.Run{Start: protocol.Start{Scenario: run.Scenario}, Digests: run.Trace.Digests}, 1)
	switch {
	case deviation == nil:
		return repeated, err
	case deviation.Crash != nil:
		return crashedOn(run.worker, deviation.Crash)
	}
	return unrepeatableOn(ctx, run.worker, run.Scenario, deviation.Tick)
}
