package explain

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/worker/trace"
)

// explainBatches explains the failures a batch at a time. A batch is those that a report may fold into one, so
// each can be printed as soon as it is done.
func (e *explainer) explainBatches(ctx context.Context, ready func(batch []answer)) error {
	var failures []*answer
	for i := range e.answers {
		if needsExplaining(e.answers[i].Outcome) {
			failures = append(failures, &e.answers[i])
		}
	}
	// A desync, which shows values, matters more than a golden that alone differs.
	failures = moveToFront(failures, func(a *answer) bool { return len(a.Failure.Fields) > 0 })
	for _, batch := range groups(failures, lookAlike) {
		for _, same := range groups(batch, sameRun) {
			if err := e.explainSameRuns(ctx, same); err != nil {
				return err
			}
		}
		var explained []answer
		for _, a := range batch {
			explained = append(explained, *a)
		}
		ready(explained)
	}
	return nil
}

// moveToFront returns a list in which the items that are wanted first come first, and that is otherwise in the same order.
func moveToFront[T any](list []T, first func(T) bool) []T {
	front := slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !first(item) })
	return append(front, slices.DeleteFunc(slices.Clone(list), first)...)
}

// groups parts failures by a likeness, in the order in which each group's first comes.
func groups(failures []*answer, alike func(a, b *answer) bool) (parts [][]*answer) {
	for _, failure := range failures {
		if at := slices.IndexFunc(parts, func(part []*answer) bool { return alike(part[0], failure) }); at >= 0 {
			parts[at] = append(parts[at], failure)
		} else {
			parts = append(parts, []*answer{failure})
		}
	}
	return parts
}

// lookAlike reports whether two failures show the same values at the same tick.
func lookAlike(a, b *answer) bool {
	sameValue := func(x, y result.Field) bool { return x.Path == y.Path && x.Got == y.Got && x.GotBits == y.GotBits }
	return sameMatch(a.Outcome, b.Outcome) && a.Check == b.Check && a.Failure.Want.Target == b.Failure.Want.Target &&
		reflect.DeepEqual(a.Failure.Tick, b.Failure.Tick) && slices.EqualFunc(a.Failure.Fields, b.Failure.Fields, sameValue)
}

// sameRun reports whether two targets gave the same bits as far as both were played, and were judged alike.
func sameRun(a, b *answer) bool {
	sameBits := a.Ending == b.Ending && a.Ending != trace.Digest{}
	if a.Failure.Runs != nil && b.Failure.Runs != nil {
		sameBits = !agreementOf(a.Failure.Runs[1].Trace, b.Failure.Runs[1].Trace).differ
	}
	return sameBits && a.Reason == b.Reason && a.Message == b.Message
}

// explainSameRuns gives the failures of targets with the same run one inquiry, on a target that is not emulated if there is one.
func (e *explainer) explainSameRuns(ctx context.Context, failures []*answer) (err error) {
	native := func(a *answer) bool {
		return !slices.ContainsFunc(e.report.Targets, func(t result.Target) bool { return t.Name == a.Target && t.Emulated })
	}
	for len(failures) > 0 {
		at := max(0, slices.IndexFunc(failures, native))
		chosen, others := failures[at], slices.Concat(failures[:at], failures[at+1:])
		if known, ok := e.explainedByReference(chosen.Outcome); ok {
			chosen.Diagnosis, failures = known, others
			continue
		}
		if *chosen, err = e.explain(ctx, chosen.Outcome, findCause); err != nil {
			return err
		}
		// Some experiments apply to one architecture only, so another may yet find the cause.
		covered := func(other *answer) bool {
			return chosen.Cause != result.CauseUnknown || e.sameArchitecture(chosen, other)
		}
		failures = slices.DeleteFunc(slices.Clone(others), covered)
		share(chosen, slices.DeleteFunc(others, func(other *answer) bool { return !covered(other) }))
	}
	return nil
}

func (e *explainer) sameArchitecture(a, b *answer) bool {
	first, _ := e.named(a.Target) // The checks ran on both.
	second, _ := e.named(b.Target)
	return first.GOARCH == second.GOARCH
}

// share gives other targets' failures the answer to one, and says that it did.
func share(found *answer, others []*answer) {
	if len(others) == 0 {
		return
	}
	var names []string
	for _, other := range others {
		names = append(names, other.Target)
	}
	found.Experiments = append(found.Experiments,
		fmt.Sprintf("all this for %s alone, whose bits are those of %s as far as they were played", found.Target, strings.Join(names, ", ")))
	for _, other := range others {
		shared := *found
		shared.Failure = new(*found.Failure)
		shared.Target, shared.Took, shared.Failure.Command = other.Target, other.Took, other.Failure.Command
		*other = shared
	}
}
