package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/client"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim"
)

// A follower is a trial that is being played.
type follower struct {
	trial
	session *client.Session // nil if it could not start
	agrees  bool
	err     error
}

// A lead is a reference run and how trials compared with it.
type lead struct {
	trace      trace.Trace
	finalState sim.Hash
	warnings   []string
	results    []result.Result // one for each trial that ended
	played     time.Duration   // by the reference, with its start, in which a program may do all its work
}

// leadTrials plays a reference run a block of ticks at a time, and after each block has the trials
// follow it. A trial stops by itself at the first tick that differs, and the reference holds the states
// of its last block. So both can give their values at that tick, from the very runs that differed,
// which a second attempt at a fault of chance could not. The error is the reference's.
func leadTrials(ctx context.Context, w *client.Worker, sc protocol.Scenario, trials []trial) (l lead, err error) {
	began := time.Now()
	reference, err := w.Play(ctx, protocol.Start{Scenario: sc, Mode: protocol.Reviewed}, 0)
	if err != nil {
		return l, err
	}
	l.played = time.Since(began)
	defer reference.Close()
	var followers []*follower
	for _, t := range trials {
		f := &follower{trial: t}
		if f.session, f.err = t.start(ctx, w, sc); f.err == nil {
			defer f.session.Close()
			f.agrees = f.session.Unsupported == "" && f.session.Digests[0] == reference.Digests[0]
		}
		followers = append(followers, f)
	}

	// If the reference crashes, the trials still follow it that far: a difference before it is the real news.
	var crash error
	for {
		for _, f := range followers {
			if !f.agrees {
				if err := l.retire(f, reference, newResult(sc, w.Name, f.check)); err != nil {
					return l, err
				}
			}
		}
		followers = slices.DeleteFunc(followers, func(f *follower) bool { return !f.agrees })
		if l.unrepeatable() {
			return l, nil
		} else if crash != nil {
			return l, crash
		} else if reference.Tick() == sc.Ticks {
			break
		}
		began = time.Now()
		crash = reference.StepBlock(sc.Ticks)
		l.played += time.Since(began)
		if _, ok := trace.AsCrash(crash); crash != nil && !ok {
			return l, crash
		}
		var group sync.WaitGroup
		for _, f := range followers {
			group.Go(func() { f.agrees, f.err = f.session.Follow(reference.Digests) })
		}
		group.Wait()
	}

	for _, f := range followers {
		if f.afterOtherSeed {
			r, err := f.playAgain(newResult(sc, w.Name, f.check), sc, reference.Trace)
			if l.results = append(l.results, r); err != nil {
				return l, err
			}
		} else if f.check != "" {
			l.results = append(l.results, newResult(sc, w.Name, f.check))
		} else if f.session.Inputs != reference.Inputs {
			l.warnings = append(l.warnings, "the inputs change nothing: other inputs give the same state at every tick")
		}
	}
	l.trace, l.warnings = reference.Trace, append(reference.Warnings, l.warnings...)
	l.finalState, err = reference.StateHash()
	return l, err
}

// playAgain has a follower that has agreed play one more match. If that differs, only its tick is known.
func (f *follower) playAgain(r result.Result, sc protocol.Scenario, want trace.Trace) (result.Result, error) {
	err := f.session.Restart(protocol.Start{Scenario: sc})
	agrees := err == nil && f.session.Digests[0] == want.Digests[0]
	if agrees {
		agrees, err = f.session.Follow(want.Digests)
	}
	if err != nil {
		return crashed(r, err)
	} else if agrees {
		return r, nil
	}
	r.Divergence = result.At(f.session.Tick())
	return r.Failed(result.Diverged, "it was the third match of its process"), nil
}

// retire ends a trial that follows no further, and notes its result.
func (l *lead) retire(f *follower, reference *client.Session, r result.Result) (err error) {
	if f.session != nil {
		defer f.session.Close()
	}
	if len(f.settings) == 1 {
		r.Setting = f.settings[0]
	}
	switch {
	case f.err != nil:
		r, err = crashed(r, f.err)
	case f.session.Unsupported != "":
		r = r.Skipped(result.NotApplicable, f.session.Unsupported)
	case f.check != "":
		r, err = f.compare(r, reference)
	}
	if f.check == result.SecondMatch && r.Reason == result.Crashed && *r.Tick == 0 {
		r.Message += "\nIf the engine allows only one match in a process, say so in the scenario's Waive."
	}
	if len(f.settings) > 1 {
		r.Message = strings.TrimSpace(fmt.Sprintf("with %v together, and with none of them alone\n%s", f.settings, r.Message))
	}
	if f.check != "" {
		l.results = append(l.results, r)
	}
	return err
}

// compare gives the values at the tick where a follower has stopped.
func (f *follower) compare(r result.Result, reference *client.Session) (result.Result, error) {
	tick := f.session.Tick()
	got, err := f.session.State()
	if err != nil {
		return crashed(r, err)
	}
	want, err := reference.StateAt(tick)
	if _, gone := trace.AsCrash(err); gone {
		r.Divergence = result.At(tick)
		return r.Failed(result.Diverged, "the run that it was compared with crashed soon after, and took its values along"), nil
	}
	if f.mode.Restores() {
		want.Sharing, got.Sharing = nil, nil
	}
	return diverged(r, tick, want, got), err
}

// verdict returns a check's earliest failure, if it has one.
func (l lead) verdict(check result.Check) (verdict result.Result) {
	for _, r := range l.results {
		if r.Check == check && (verdict.Status != result.Fail || r.Status == result.Fail && *r.Tick < *verdict.Tick) {
			verdict = r
		}
	}
	return verdict
}

func (l lead) unrepeatable() bool { return l.verdict(result.Rerun).Status == result.Fail }
