package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samebits/samebits/internal/instrument/statements"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
)

// With snapshot, saving and loading lose, round or share something that play depends on.
var snapshot = cause{
	name:    result.CauseSnapshot,
	finding: "a restored simulation plays on differently",
	advice:  "save all that a later tick reads, caches too, and copy slices and maps rather than share them",
	locate:  locateLoss,
	rules:   vetRules("global-write"),
}

func locateLoss(ctx context.Context, q *inquiry) error {
	if !q.crashedBy(trace.Panicked) || q.failure.AtOnce {
		return unlessCrashed(findLoss)(ctx, q)
	}
	// A panic in Step may come of a field that was lost, whose lines are nearer to the cause than the panic is.
	err := findLoss(ctx, q)
	if q.Lines != nil {
		q.addPanic()
		q.Proven = false
	}
	return err
}

// findLoss names the field that a restore loses, rounds or shares.
func findLoss(ctx context.Context, q *inquiry) error {
	d, err := q.newDisturbed(ctx, "each restore")
	if err != nil {
		return err
	}
	differs, _, err := d.probe(ctx, protocol.Probe{})
	if err != nil {
		return err
	}
	if !differs {
		q.tried("the same within one process: they agree, so the bytes lose nothing that the simulation holds")
		q.conclude(result.CauseSnapshot, "a loaded game relies on package state, which a new process lacks")
		q.Fix = "move what fills up during a match from package variables into the simulation, and save it"
		return nil
	}
	guilty, proven, err := d.findFields(ctx)
	if guilty == nil {
		return err
	}
	first := guilty[0]
	switch {
	case !proven:
		q.conclude(result.CauseSnapshot, "a restore changes %s", paths(guilty))
	case first.Shared:
		q.conclude(result.CauseSnapshot, "the saved value shares %s with the running game", paths(guilty))
		first.Field = cmp.Or(first.Reference, first.Field) // What must be copied is the slice, and not a number in it.
		q.Fix = "copy " + fieldName(first) + " in Save and in Load, as with slices.Clone or maps.Clone, or use sim/rewind"
	case first.Rounded:
		q.conclude(result.CauseSnapshot, "a restore rounds %s", paths(guilty))
		q.Fix = "save the bits of " + fieldName(first) + ", or print it with %v, which loses none"
	case d.run.start.Mode == protocol.Reload:
		q.conclude(result.CauseSnapshot, "loading leaves something of the running game in %s", paths(guilty))
		q.Fix = "load into a new value, and then replace the game with that"
	default:
		q.conclude(result.CauseSnapshot, "a restore loses %s", paths(guilty))
		q.Fix = "save and load " + fieldName(first) + ". If it is a cache, clear it whenever what it comes from changes"
	}
	return d.addRestoreLines(ctx, first)
}

// addRestoreLines adds the lines that make a cached field stale, the one that saves or loads it, and those that set it.
func (d *disturbed) addRestoreLines(ctx context.Context, change protocol.Change) error {
	saving, err := d.statementsOf(ctx, protocol.Statements{Tick: change.Tick, During: protocol.Saving})
	if err != nil {
		return err
	}
	loading, err := d.statementsOf(ctx, protocol.Statements{Tick: change.Tick, During: protocol.Loading})
	if err != nil {
		return err
	}
	field, name := statements.Field(change.Field), fieldName(change)
	var writers []statements.Statement
	// If the loss shows only after a Step, State leaves the field out, as it does a cache.
	if !d.failure.AtOnce {
		reached, err := d.reached(ctx)
		if err != nil {
			return err
		}
		writers = d.among(reached, func(s statements.Statement) bool { return s.Sets(field) })
		for _, writer := range writers {
			d.addStaleCache(reached, writer, field)
		}
	}
	mentions := func(s statements.Statement) bool { return s.Mentions(field) }
	saves, loads := slices.IndexFunc(saving, mentions), slices.IndexFunc(loading, mentions)
	copies := slices.IndexFunc(saving, statements.Statement.CopiesWhole)
	switch {
	case saves >= 0:
		d.addLines(saving[saves:saves+1], "likely: it saves "+name)
	case change.Shared && copies >= 0:
		d.addLines(saving[copies:copies+1], "likely: it copies "+name+" itself, and not what it leads to")
	case loads >= 0:
		d.addLines(loading[loads:loads+1], "likely: it loads "+name)
	case d.run.start.Mode == protocol.Reload && loading != nil:
		d.addLines(loading[:1], "likely: it is where loading starts")
	default:
		d.addLines(firstFew(saving, 1), "likely: it is where saving starts, and nothing there names "+name)
	}
	d.addLines(writers, "sets "+name)
	return nil
}

// addStaleCache adds the lines that change what a field comes from, if a writer fills it only when it is empty.
func (q *inquiry) addStaleCache(reached statements.Reached, writer statements.Statement, field statements.Field) {
	if q.among(reached, func(s statements.Statement) bool { return s.Guards(writer) && s.Mentions(field) }) == nil {
		return
	}
	for _, input := range slices.DeleteFunc(writer.Reads(), func(read statements.Field) bool { return read == field }) {
		changers := q.among(reached, func(s statements.Statement) bool { return s.Sets(input) && s.Changes() && !s.Sets(field) })
		q.addLines(changers, fmt.Sprintf("likely: it changes %s, from which %s is cached", input.Name(), field.Name()))
	}
}
