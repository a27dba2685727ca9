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
	setting        result.Setting
	utcOffset      int
	afterOtherSeed bool // the first of two matches has another seed
}

const reruns = 3

func rerunTrials(n int) []trial { return slices.Repeat([]trial{{check: result.Rerun}}, n) }

// trials lists the ways of playing a scenario that must change nothing.
func trials() []trial {
	const hour = 3600
	environment := func(variable result.Variable, value string, utcOffset int) trial {
		return trial{check: result.Environment, setting: result.Setting{Variable: variable, Value: value}, utcOffset: utcOffset}
	}
	return append(rerunTrials(reruns),
		trial{check: result.SecondMatch},
		// What one match leaves in a cache is right for the next, unless that is another.
		trial{check: result.SecondMatch, afterOtherSeed: true},
		trial{check: result.Environment, setting: result.OneProcessor},
		environment(result.Processors, "7", 0),
		// The offsets do the work where there is no zone database, and on Windows, which ignores TZ.
		environment(result.TimeZone, "Asia/Tokyo", 9*hour),
		environment(result.TimeZone, "Pacific/Marquesas", -9*hour-hour/2),
		environment(result.Collector, "1", 0),
		trial{check: result.Rollback, mode: protocol.Rollback},
		trial{check: result.Rejoin, mode: protocol.Rejoin},
	)
}

// inputTrials show whether the inputs matter. A script may be the same at every tick, or exist for
// one seed alone, so there are two, and a crash in either proves nothing.
func inputTrials() []trial { return []trial{{mode: protocol.OtherTicks}, {mode: protocol.OtherSeed}} }

// start returns a session at tick 0. After an error there is nothing to close.
func (t trial) start(ctx context.Context, w *client.Worker, sc protocol.Scenario) (*client.Session, error) {
	start := protocol.Start{Scenario: sc, Mode: t.mode, UTCOffset: t.utcOffset}
	switch {
	case t.setting != result.Setting{}:
		return w.Play(ctx, start, 0, t.setting)
	case t.check != result.SecondMatch:
		return w.Play(ctx, start, 0)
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
