package check

import (
	"context"
	"slices"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/client"
	"github.com/samebits/samebits/internal/worker/protocol"
)

// A trial is one way of playing a scenario, in a process of its own.
type trial struct {
	check          result.Check // empty for one that ought to differ
	mode           protocol.Mode
	settings       []result.Setting
	afterOtherSeed bool // the first of two matches has another seed
}

const reruns = 3

func rerunTrials(n int) []trial { return slices.Repeat([]trial{{check: result.Rerun}}, n) }

// trials lists the ways of playing a scenario that must change nothing.
func trials() []trial {
	return append(rerunTrials(reruns),
		// What one match leaves in a cache is right for the next, unless that is another.
		trial{check: result.SecondMatch, afterOtherSeed: true},
		// Settings share a run, and are tried one by one only if it differs.
		trial{check: result.Environment, settings: []result.Setting{result.OneProcessor, result.East}},
		trial{check: result.Environment, settings: []result.Setting{{Variable: result.Processors, Value: "7"}, result.West, {Variable: result.Collector, Value: "1"}}},
		trial{check: result.Rollback, mode: protocol.Rollback},
		trial{check: result.Rejoin, mode: protocol.Rejoin},
	)
}

// singleSettings has a trial for each setting of the environment.
func singleSettings() (singles []trial) {
	for _, t := range trials() {
		for _, setting := range t.settings {
			singles = append(singles, trial{check: t.check, settings: []result.Setting{setting}})
		}
	}
	return singles
}

// afterOwnSeed is a second match after one of the same seed. It costs two plays, so it is run only to get
// the values: the trial after another seed, once it has agreed, finds the fault with one play more.
var afterOwnSeed = trial{check: result.SecondMatch}

// otherInputs shows whether the inputs matter. It ought to differ, and a crash in it proves nothing.
var otherInputs = trial{mode: protocol.OtherInputs}

// start returns a session at tick 0. After an error there is nothing to close.
func (t trial) start(ctx context.Context, w *client.Worker, sc protocol.Scenario) (*client.Session, error) {
	start := protocol.Start{Scenario: sc, Mode: t.mode}
	if t.check != result.SecondMatch {
		return w.Play(ctx, start, 0, t.settings...)
	}
	first := start
	if t.afterOtherSeed {
		first.Seed++
	}
	session, err := w.Play(ctx, first, sc.Ticks)
	if _, crashed := trace.AsCrash(err); crashed && t.afterOtherSeed {
		// A scenario need not work with a seed that is not its own.
		return w.Play(ctx, start, 0)
	} else if err != nil {
		return nil, err
	}
	if err := session.Restart(start); err != nil {
		session.Close()
		return nil, err
	}
	return session, nil
}
