package check

import (
	"context"
	"slices"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/internal/workers"
	"github.com/samebits/samebits/sim"
)

// A trial is one way of playing a scenario.
type trial struct {
	check          result.Check
	mode           worker.Mode
	setting        string // an environment variable
	utcOffset      int
	afterOtherSeed bool
}

// otherInputs is the one trial that ought to differ.
var otherInputs = trial{mode: worker.OtherInputs}

type rival struct {
	trial
	session *workers.Session
}

type raceOutcome struct {
	trace      workers.Trace
	finalState sim.Hash
	warnings   []string
	results    []result.Result // one for each trial that ended, in the order that they did
}

// race plays a reference and its rivals tick by tick, side by side. So when one differs, both
// still stand at that tick and can be asked for their values, which no second attempt at an
// unrepeatable fault could give. The error is the reference's.
func race(ctx context.Context, w *workers.Worker, sc worker.Scenario, trials []trial) (outcome raceOutcome, err error) {
	reference, err := w.Play(ctx, worker.Start{Scenario: sc, Mode: worker.Reviewed}, 0)
	if err != nil {
		return outcome, err
	}
	defer reference.Close()
	var rivals []rival
	defer func() {
		for _, r := range rivals {
			r.session.Close()
		}
	}()

	blank := func(t trial) result.Result {
		r := newResult(sc, w, t.check)
		r.Setting = t.setting
		return r
	}
	// retire takes a rival out of the race with its result, unless an error makes that a crash.
	retire := func(r rival, verdict result.Result, cause error) {
		if cause != nil {
			var fatal error
			if verdict, fatal = crashed(blank(r.trial), cause); fatal != nil {
				err = fatal
			}
		}
		if r.session != nil {
			r.session.Close()
		}
		if r.trial != otherInputs {
			outcome.results = append(outcome.results, verdict)
		}
	}

	for _, t := range trials {
		switch session, cause := t.start(ctx, w, sc); {
		case cause != nil:
			retire(rival{t, session}, blank(t), cause)
		case session.Unsupported != "":
			retire(rival{t, session}, skipped(blank(t), result.NotApplicable, session.Unsupported), nil)
		default:
			rivals = append(rivals, rival{t, session})
		}
	}

	for tick := 0; tick <= sc.Ticks && err == nil && !outcome.unrepeatable(); tick++ {
		for _, r := range rivals {
			r.session.Ask(worker.Step{Until: tick})
		}
		if err := reference.StepTo(tick); err != nil {
			return outcome, err
		}
		rivals = slices.DeleteFunc(rivals, func(r rival) bool {
			cause := r.session.Await()
			if cause == nil && r.session.Digest() == reference.Digest() {
				return false
			}
			var d result.Divergence
			if cause == nil && r.trial != otherInputs {
				d, cause = compareNow(reference, r.session)
			}
			retire(r, diverged(blank(r.trial), d), cause)
			return true
		})
	}
	if err != nil || outcome.unrepeatable() {
		return outcome, err
	}

	outcome.trace, outcome.warnings = reference.Trace, reference.Warnings
	for _, r := range rivals {
		if r.trial != otherInputs {
			outcome.results = append(outcome.results, newResult(sc, w, r.check))
		} else if r.session.Inputs != reference.Inputs {
			outcome.warnings = append(outcome.warnings, "the inputs change nothing: other inputs give the same state at every tick")
		}
	}
	outcome.finalState, err = reference.StateHash()
	return outcome, err
}

// start returns a session at tick 0. It may return one with an error too.
func (t trial) start(ctx context.Context, w *workers.Worker, sc worker.Scenario) (*workers.Session, error) {
	start := worker.Start{Scenario: sc, Mode: t.mode, UTCOffset: t.utcOffset}
	switch {
	case t.setting != "":
		return w.Play(ctx, start, 0, t.setting)
	case t.check != result.SecondMatch:
		return w.Play(ctx, start, 0)
	}
	first := start
	if t.afterOtherSeed {
		first.Seed++
	}
	session, err := w.Play(ctx, first, sc.Ticks)
	if _, crashed := workers.AsCrash(err); crashed && t.afterOtherSeed {
		// A scenario need not work with a seed that is not its own.
		return w.Play(ctx, start, 0)
	}
	if err == nil {
		err = session.Restart(start)
	}
	return session, err
}

// verdict returns a check's earliest failure, if it has one.
func (o raceOutcome) verdict(check result.Check) (verdict result.Result) {
	for _, r := range o.results {
		if r.Check == check && verdict.Status != result.Fail {
			verdict = r
		}
	}
	return verdict
}

func (o raceOutcome) unrepeatable() bool { return o.verdict(result.Rerun).Status == result.Fail }
