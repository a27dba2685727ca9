package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/explain/statements"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/protocol"
)

// A disturbed match is one in which something happens between ticks that ought to change nothing: a restore or a Frame.
type disturbed struct {
	*explainer
	r    *result.Result
	way  way
	want trace.Trace // of the plain run, as far as the failure
	what string      // that happens, for a reader
}

func (e *explainer) newDisturbed(ctx context.Context, r *result.Result, what string) (*disturbed, error) {
	d := &disturbed{explainer: e, r: r, way: e.ways(r)[1], what: what}
	var err error
	d.want, err = e.play(ctx, e.host(), e.mode(), d.way.start.Scenario, min(*r.Tick+1, d.way.start.Ticks))
	return d, err
}

// probe reports whether the match still differs under an experiment.
func (d *disturbed) probe(ctx context.Context, probe protocol.Probe) (differs bool, seen protocol.Probed, err error) {
	start := d.way.start
	start.Probe = probe
	session, err := d.Host.Play(ctx, start, 0)
	if err == nil {
		defer session.Close()
		agrees := start.Agrees(session.Digests[0], d.want.Digests[0])
		if agrees {
			agrees, err = session.Follow(d.want.Digests)
		}
		if differs = !agrees; err == nil {
			seen, err = session.Probed()
		}
	}
	if _, crashed := trace.AsCrash(err); crashed {
		return true, seen, nil
	}
	return differs, seen, err
}

// findFields returns the changed fields of which each alone makes the match differ. Proven is false if they
// are merely all that changed. With none, it has said where else to look.
func (d *disturbed) findFields(ctx context.Context) (guilty []protocol.Change, proven bool, err error) {
	// The fewer disturbances there are, the quicker each experiment.
	from := 0
	for high := *d.r.Tick + 1; high-from > 1; {
		middle := (from + high) / 2
		differs, _, err := d.probe(ctx, protocol.Probe{From: middle})
		if err != nil {
			return nil, false, err
		} else if differs {
			from = middle
		} else {
			high = middle
		}
	}
	_, seen, err := d.probe(ctx, protocol.Probe{From: from, Compare: true})
	if err != nil {
		return nil, false, err
	}
	stillDiffers, undone, err := d.probe(ctx, protocol.Probe{From: from, Undo: true})
	switch {
	case err != nil:
		return nil, false, err
	case undone.Refusal != "":
		tried(d.r, "undoing what %s changes: %.200s", d.what, strings.SplitN(undone.Refusal, "\n", 2)[0])
		return seen.Changes, false, nil
	case stillDiffers:
		tried(d.r, "all that the simulation reaches put back after %s: it differs even so", d.what)
		d.r.Finding += ", through something that it does not reach"
		d.r.Fix = "look for a package variable, a closure's own variable, or C's memory, and move that into the simulation"
		return nil, false, nil
	}
	tried(d.r, "all that the simulation reaches put back after %s: they agree", d.what)

	const mostTried = 24
	var harmless []string
	for _, change := range seen.Changes[:min(len(seen.Changes), mostTried)] {
		if differs, _, err := d.probe(ctx, protocol.Probe{From: from, Undo: true, Keep: change.Field}); err != nil {
			return nil, false, err
		} else if differs {
			guilty = append(guilty, change)
			tried(d.r, "the same, but for %s: it differs. At tick %d, %s went from %.60s to %.60s", change.Field, change.Tick, change.Path, change.Before, change.After)
		} else {
			harmless = append(harmless, change.Field)
		}
	}
	if harmless != nil {
		tried(d.r, "the same, but for %s: no difference by that tick, though %s changes it", strings.Join(harmless, ", or "), d.what)
	}
	if guilty == nil && len(seen.Changes) > 1 {
		return seen.Changes, false, nil
	} else if guilty == nil {
		d.r.Finding += ", though no value that matters was lost"
		d.r.Fix = "look at what is not a value: the capacity of a slice, which references share memory, and addresses and their alignment"
	}
	return guilty, true, nil
}

// fieldName returns speed for (game.Unit).speed.
func fieldName(c protocol.Change) string { return c.Field[strings.LastIndexByte(c.Field, '.')+1:] }

func paths(changes []protocol.Change) string {
	const most = 4
	var all []string
	for _, change := range changes[:min(len(changes), most)] {
		all = append(all, change.Path)
	}
	if len(changes) > most {
		all = append(all, "more")
	}
	return strings.Join(all, ", ")
}

// statementsOf returns those that ran in one part of a tick, or that wrote a field there, in their order.
func (d *disturbed) statementsOf(ctx context.Context, wanted protocol.Statements) (found []statements.Statement, err error) {
	w := d.way
	w.start.Probe.From = wanted.Tick
	events, _, err := d.events(ctx, w, wanted)
	for _, event := range events {
		if s := d.index(ctx).All[event.Statement]; s.Stmt != nil {
			found = append(found, s)
		}
	}
	return found, err
}

// findLoss names the field that a restore loses, rounds or shares.
func (e *explainer) findLoss(ctx context.Context, r *result.Result) error {
	d, err := e.newDisturbed(ctx, r, "each restore")
	if err != nil {
		return err
	}
	if differs, _, err := d.probe(ctx, protocol.Probe{}); err != nil {
		return err
	} else if !differs {
		tried(r, "the same within one process: they agree, so the bytes lose nothing that the simulation holds")
		conclude(r, result.CauseSnapshot, "a loaded game relies on package state, which a new process lacks")
		r.Fix = "move what fills up during a match from package variables into the simulation, and save it"
		return nil
	}
	guilty, proven, err := d.findFields(ctx)
	if guilty == nil {
		return err
	}
	first := guilty[0]
	switch {
	case !proven:
		conclude(r, result.CauseSnapshot, "a restore changes %s", paths(guilty))
	case first.Shared:
		conclude(r, result.CauseSnapshot, "the saved value shares %s with the running game", paths(guilty))
		r.Fix = "copy " + fieldName(first) + " in Save and in Load, as with slices.Clone or maps.Clone, or use sim/rewind"
	case first.Rounded:
		conclude(r, result.CauseSnapshot, "a restore rounds %s", paths(guilty))
		r.Fix = "save the bits of " + fieldName(first) + ", or print it with %v, which loses none"
	case r.Check == result.Reload:
		conclude(r, result.CauseSnapshot, "loading leaves something of the running game in %s", paths(guilty))
		r.Fix = "load into a new value, and then replace the game with that"
	default:
		conclude(r, result.CauseSnapshot, "a restore loses %s", paths(guilty))
		r.Fix = "save and load " + fieldName(first) + ". If it is a cache, clear it whenever what it comes from changes"
	}
	return d.addRestoreLines(ctx, first)
}

func (d *disturbed) addRestoreLines(ctx context.Context, change protocol.Change) error {
	saving, err := d.statementsOf(ctx, protocol.Statements{Tick: change.Tick, During: protocol.Saving})
	if err != nil {
		return err
	}
	loading, err := d.statementsOf(ctx, protocol.Statements{Tick: change.Tick, During: protocol.Loading})
	if err != nil {
		return err
	}
	name := fieldName(change)
	mentions, first := func(s statements.Statement) bool { return s.Mentions(name) }, func(statements.Statement) bool { return true }
	for _, choice := range []struct {
		applies bool
		among   []statements.Statement
		match   func(statements.Statement) bool
		note    string
	}{
		{true, saving, mentions, "saves " + name},
		{change.Shared, saving, statements.Statement.CopiesWhole, "copies " + name + " itself, and not what it leads to"},
		{true, loading, mentions, "loads " + name},
		{d.r.Check == result.Reload, loading, first, "is where loading starts"},
		{true, saving, first, "is where saving starts, and nothing there names " + name},
	} {
		if at := slices.IndexFunc(choice.among, choice.match); choice.applies && at >= 0 {
			addLine(d.r, choice.among[at].File, choice.among[at].Line, "likely: it "+choice.note)
			break
		}
	}
	if d.r.AtOnce {
		return nil
	}
	// State leaves the field out, as it does a cache.
	reached, err := d.reached(ctx, d.r)
	for _, writer := range d.ran(ctx, reached, func(s statements.Statement) bool { return s.Sets(name) }) {
		addLine(d.r, writer.File, writer.Line, "sets "+name)
		for _, input := range slices.DeleteFunc(writer.Reads(), func(field string) bool { return field == name }) {
			for _, s := range d.ran(ctx, reached, func(s statements.Statement) bool { return s.Sets(input) && s.Changes() && !s.Sets(name) }) {
				addLine(d.r, s.File, s.Line, fmt.Sprintf("changes %s, which %s comes from", input, name))
			}
		}
	}
	return err
}

// findPeersChange names the field that a peer's set-up or its Frame changes, and the line that writes it.
func (e *explainer) findPeersChange(ctx context.Context, r *result.Result) error {
	d, err := e.newDisturbed(ctx, r, "each Frame")
	if err != nil {
		return err
	}
	bySetUp, _, err := d.probe(ctx, protocol.Probe{From: d.way.start.Ticks})
	if err != nil {
		return err
	}
	if tried(r, "that peer with no Frame: %s", map[bool]string{true: "it differs even so", false: "they agree"}[bySetUp]); bySetUp {
		d.way.start.Mode, d.what = protocol.PeerSetUp, "the peer's set-up"
	}
	guilty, proven, err := d.findFields(ctx)
	if guilty == nil {
		return err
	}
	name := fieldName(guilty[0])
	if bySetUp {
		conclude(r, result.CauseLocalView, "the peer's set-up gives %s another value, and play depends on that", paths(guilty))
		r.Fix = "let Step do the same for every player, whoever sits at this screen: keep " + name + " in a view that it never reads"
		if err := e.addFirstToDiffer(ctx, r); err != nil {
			return err
		}
		reached, err := e.reached(ctx, r)
		for _, s := range e.ran(ctx, reached, func(s statements.Statement) bool { return s.Sets(name) }) {
			addLine(r, s.File, s.Line, "sets "+name)
		}
		return err
	}
	conclude(r, result.CauseLocalView, "the peer's Frame changes %s", paths(guilty))
	r.Fix = "let Frame only read " + name + ": work on a copy, or keep what it needs in a view that Step never reads"
	writers, err := d.statementsOf(ctx, protocol.Statements{Tick: guilty[0].Tick, During: protocol.Framing, Field: guilty[0].Field})
	for i, s := range slices.Backward(writers) {
		if len(r.Lines) < 3 && !slices.ContainsFunc(writers[i+1:], func(later statements.Statement) bool { return later.Stmt == s.Stmt }) {
			addLine(r, s.File, s.Line, "writes "+name+" in that Frame")
		}
	}
	r.Proven = proven && r.Source != ""
	return err
}
