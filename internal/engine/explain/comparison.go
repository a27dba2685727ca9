package explain

import (
	"context"
	"slices"

	"github.com/samebits/samebits/internal/instrument/watch"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/sys/parallel"
	"github.com/samebits/samebits/internal/toolchain/pin"
	"github.com/samebits/samebits/internal/worker/trace"
	"github.com/samebits/samebits/sim"
)

// A comparison is an inquiry into two sides that differ. Its experiments stop at the first bad tick: what
// makes the sides agree that far is the cause of this divergence, whatever may follow it.
type comparison struct {
	*inquiry
	sides [2]side // want and got
	fuses [2]bool // whether each side's build fuses products with sums

	// baseline is how the sides compare with nothing changed, and tick is the first at which they then differ.
	baseline    agreement
	tick        int
	states      [2]trace.State   // at that tick
	differences []sim.Difference // between those; none if a side crashes

	sums            []watch.Sum // that fusion would change, the likeliest first, once they have been watched
	sumsKnown       bool        // they are enough to change the result, or all packages have been watched
	oneLineSuffices bool        // with the guilty line unfused, the sides agree to the end
}

// newComparison plays two sides as the check did, and gathers what the experiments need.
func (q *inquiry) newComparison(ctx context.Context, sides [2]side) (c *comparison, err error) {
	c = &comparison{inquiry: q}
	c.sides, err = parallel.Both(func(i int) (side, error) { return q.trusted(ctx, sides[i], q.asChecked(), q.badTick()) })
	if err != nil {
		return nil, err
	}
	if c.baseline, err = c.compare(ctx, both(q.asChecked()), q.badTick()); err != nil {
		return nil, err
	}
	c.tick = c.baseline.tick
	for i, s := range c.sides {
		w, _ := q.worker(ctx, s, q.asChecked()) // It has just played.
		c.fuses[i] = w.Fingerprint.Fuses
	}
	c.states, err = q.bothStates(ctx, c.sides, both(q.asChecked()), c.tick)
	if c.states[0].Fields != nil && c.states[1].Fields != nil {
		c.differences = sim.Diff(c.states[0].Fields, c.states[1].Fields)
	}
	return c, err
}

// looksRounded reports whether any value differs in its last digits only.
func (c *comparison) looksRounded() bool {
	return slices.ContainsFunc(result.FieldsOf(c.differences), isLastDigits)
}

// builds holds the switches for each side.
type builds [2]pin.Switches

func both(s pin.Switches) builds { return builds{s, s} }

// compare plays both sides as far as a tick, each built with its switches.
func (c *comparison) compare(ctx context.Context, b builds, until int, settings ...result.Setting) (agreement, error) {
	_, traces, err := c.playTrusted(ctx, c.sides, b, until, settings...)
	return agreementOf(traces[0], traces[1]), err
}

// mends reports whether the sides agree through the bad tick once they are built otherwise, and records that experiment.
func (c *comparison) mends(ctx context.Context, b builds, change string) (bool, error) {
	now, err := c.compare(ctx, b, c.tick)
	if err != nil {
		return false, err
	}
	c.tried("%s: %v", change, c.describe(now))
	return !now.differ, nil
}

// oneTarget reports whether the sides differ only in how they are built.
func (c *comparison) oneTarget() bool { return c.sides[0].Target == c.sides[1].Target }

// An agreement is how two runs compare as far as they were played.
type agreement struct {
	tick   int // the first that differs, or the last that was played
	differ bool
}

func agreementOf(a, b trace.Trace) agreement {
	if tick, differ := a.FirstDifference(b); differ {
		return agreement{tick, true}
	}
	return agreement{tick: min(len(a.Digests), len(b.Digests)) - 1}
}

func (a agreement) partsAt(tick int) bool { return a.differ && a.tick == tick }

func (e *explainer) describe(a agreement) string {
	if a.differ {
		return "they differ at " + e.at(a.tick)
	}
	return "they agree through " + e.at(a.tick)
}

// showValues plays two sides through the bad tick. If they differ, the failure gets the values in which they first do.
func (q *inquiry) showValues(ctx context.Context, sides [2]side) (agreement, error) {
	sides, traces, err := q.playTrusted(ctx, sides, both(q.asChecked()), q.badTick())
	found := agreementOf(traces[0], traces[1])
	if err != nil || !found.differ {
		return found, err
	}
	states, err := q.bothStates(ctx, sides, both(q.asChecked()), found.tick)
	if err == nil {
		q.failure.Divergence = result.CompareStates(found.tick, states[0], states[1])
	}
	return found, err
}

// restateAsDivergence makes the failure one between two sides that can play here, and looks for the cause of that.
func (q *inquiry) restateAsDivergence(ctx context.Context, want, got side) error {
	found, err := q.showValues(ctx, [2]side{want, got})
	if err != nil {
		return err
	}
	if !found.differ {
		q.giveUp("here, %v and %v agree through %s: is this the commit that failed?", want, got, q.at(found.tick))
		return nil
	}
	q.failure.Want.Target, q.outcome.Reason, q.outcome.Message = want.Name, result.Diverged, ""
	return q.tryCauses(ctx, want, got)
}
