package explain

import (
	"context"
	"slices"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/shipped/fielddigest"
	"github.com/samebits/samebits/internal/sys/parallel"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
	"github.com/samebits/samebits/sim"
)

// A change is how a match differs from the way that it played at a commit.
type change struct {
	// tick is the first at which a field that both have differs. If none does, it is the first at which the hashes do.
	tick   int
	fields *fielddigest.Changes // nil if either side gives no digests of them
	// unshared is the sorted patterns that only one side has, or that are ignored.
	unshared []string
}

// shared returns the values of a state that the other side can have too, and that are not ignored.
func (c *change) shared(values []sim.Field) []sim.Field {
	return slices.DeleteFunc(slices.Clone(values), func(value sim.Field) bool {
		_, found := slices.BinarySearch(c.unshared, fielddigest.PatternOf(value.Path))
		return found
	})
}

// findChange returns nil if the match has the hashes that it had.
func (q *inquiry) findChange(ctx context.Context, p *past, s side) (*change, error) {
	runs, err := q.playThenAndNow(ctx, p, s, protocol.Start{Scenario: q.match, Mode: protocol.ByField})
	// A type that was renamed is no change of play.
	tick, differs := runs[0].WithoutStructure().FirstDifference(runs[1].WithoutStructure())
	if err != nil || !differs {
		return nil, err
	}
	c := &change{tick: tick, fields: fielddigest.Compare(runs[0].Fields, runs[1].Fields, q.match.Ticks, q.ignored...)}
	if c.fields == nil {
		return c, nil
	}
	if c.unshared = c.fields.Unshared(); c.fields.Changed == nil {
		return c, nil
	}
	// These hashes are chained too, so a difference that heals is still seen.
	runs, err = q.playThenAndNow(ctx, p, s, protocol.Start{Scenario: q.match, Mode: protocol.SharedFields, Without: c.unshared})
	if tick, differs := runs[0].FirstDifference(runs[1]); differs {
		c.tick = tick
	}
	return c, err
}

func (q *inquiry) playThenAndNow(ctx context.Context, p *past, s side, start protocol.Start) ([2]trace.Trace, error) {
	return parallel.Both(func(i int) (trace.Trace, error) {
		if i == 0 {
			then, _, err := p.play(ctx, s, start)
			return then, err
		}
		return q.played.Get(ctx, func() (trace.Trace, error) {
			w, err := q.worker(ctx, s, q.asChecked())
			if err != nil {
				return trace.Trace{}, err
			}
			return w.TraceOrCrashFrom(ctx, start, start.Ticks)
		}, s, start)
	})
}

func (q *inquiry) statesThenAndNow(ctx context.Context, p *past, s side, tick int) ([2]trace.State, error) {
	return parallel.Both(func(i int) (trace.State, error) {
		if i == 0 {
			return p.state(ctx, s, q.match, tick)
		}
		return q.state(ctx, s, q.asChecked(), tick)
	})
}

func investigateRevision(ctx context.Context, q *inquiry, s side) error {
	return q.showChange(ctx, q.against, s)
}

// showChange gives the failure the first values that have changed since a commit, the line that changed them, and the end of the match.
func (q *inquiry) showChange(ctx context.Context, p *past, s side) error {
	q.conclude(result.CauseCodeChange, "the values on the left are those of commit %s", p.Commit)
	c, err := q.findChange(ctx, p, s)
	if c == nil || err != nil {
		return err
	}
	q.noteIgnored(c)
	if c.fields.SamePlay() {
		q.failure.Changes = c.fields
		q.concludeSamePlay(c.fields)
		return nil
	}
	if c.fields == nil && c.tick == 0 && q.About.Unit == "" {
		if err := q.lookPastLayout(ctx, p, s, c); err != nil {
			return err
		}
	}
	states, err := q.statesThenAndNow(ctx, p, s, c.tick)
	if err != nil {
		return err
	}
	q.failure.Divergence = result.Compare(c.tick, c.shared(states[0].Fields), c.shared(states[1].Fields))
	// All that differs may be in fields that only one side ever has, as when a list used to stay empty.
	if q.failure.Differing == 0 {
		q.failure.Divergence = result.Compare(c.tick, states[0].Fields, states[1].Fields)
	}
	q.failure.Changes = c.fields
	if err := q.showEnd(ctx, p, s, c); err != nil {
		return err
	}
	return q.findEdit(ctx, p, s, states[0])
}

func (q *inquiry) noteIgnored(c *change) {
	for _, pattern := range q.ignored {
		if c.fields == nil {
			q.tried("looking past %s: that takes the digests of the fields, which one side does not give", pattern)
		} else if !slices.ContainsFunc(c.fields.Ignored, func(field string) bool { return fielddigest.Covers(pattern, field) }) {
			q.tried("looking past %s: there is no such field", pattern)
		}
	}
}

func (q *inquiry) concludeSamePlay(fields *fielddigest.Changes) {
	if fields.Ignored != nil {
		q.conclude(result.CauseCodeChange, "apart from the fields that are ignored, all that both sides have plays as before")
		return
	}
	q.outcome.Reason, q.outcome.Message = result.LayoutChanged, ""
	q.conclude(result.CauseCodeChange, "the same behaviour, in another layout")
	if q.outcome.Check == result.Golden {
		q.Fix = q.updateAdvice("if you made that change, it is safe to run: ", false)
	}
}

// showEnd adds the values in which the two matches end otherwise. The first of each field comes before any second one,
// so that a score is not lost behind a hundred positions.
func (q *inquiry) showEnd(ctx context.Context, p *past, s side, c *change) error {
	if c.tick == q.match.Ticks {
		return nil
	}
	states, err := q.statesThenAndNow(ctx, p, s, q.match.Ticks)
	if err != nil {
		return err
	}
	then, now := c.shared(states[0].Fields), c.shared(states[1].Fields)
	apart := result.Measure(q.match.Ticks, then, now)
	q.tried("both to the end: at %s, values that differ: %d, by up to %.3g", q.at(q.match.Ticks), apart.Differing, apart.Error)
	end, seen := result.CompareAll(q.match.Ticks, then, now), map[string]bool{}
	var first, further []result.Field
	for _, value := range end.Fields {
		value.ULPs, value.WantBits, value.GotBits = nil, "", "" // By now the last digits say nothing.
		if pattern := fielddigest.PatternOf(value.Path); seen[pattern] {
			further = append(further, value)
		} else {
			first, seen[pattern] = append(first, value), true
		}
	}
	end.Fields = firstFew(append(first, further...), result.MaxFields)
	q.End = &end
	return nil
}
