package merge

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/record/evidence"
	"github.com/samebits/samebits/internal/record/golden"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/shipped/fielddigest"
	"github.com/samebits/samebits/internal/shipped/provenance"
	"github.com/samebits/samebits/internal/sys/shell"
)

// A match is the same on every machine that plays it.
type match struct {
	scenario string
	seed     uint64
	replay   string // its file's name
	pinned   bool
}

func matchOf(r *evidence.Record, played result.Result) match {
	return match{played.Scenario, played.Seed, replayName(played.Replay), r.Report.Pinned}
}

// replayName is the same for a path from any system.
func replayName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// A playedMatch is all that the records have of one match.
type playedMatch struct {
	match
	owner string
	own   []result.Result // that the machines found by themselves, with the targets' names in the merged report
	runs  []run
}

// A run is that of one target on one machine.
type run struct {
	evidence.RecordedRun
	source
	column  string
	judged  result.Result // by the golden
	suspect bool          // explain takes this run of the record
}

// matches sorts the records' results and runs by their matches, in the order in which those first come.
func (m merger) matches() (matches []*playedMatch, err error) {
	known := map[match]*playedMatch{}
	for _, s := range m.sources {
		for _, r := range s.Report.Results {
			key := matchOf(s.Record, r)
			if known[key] == nil {
				known[key] = &playedMatch{match: key}
				matches = append(matches, known[key])
			}
			played := known[key]
			played.owner = cmp.Or(played.owner, s.Owner)
			if s.Owner != "" && played.owner != s.Owner && r.Scenario != "" {
				return nil, fmt.Errorf("%s and %s both have %s: merge the records of each by themselves", played.owner, s.Owner, r.Scenario)
			}
			r.Target = s.column(r.Target)
			if r.Check != result.Revision {
				r.Against = s.column(r.Against)
			}
			played.own = append(played.own, r)
		}
		for i, recorded := range s.Runs {
			played := known[match{recorded.Hashes.Scenario, recorded.Hashes.Seed, replayName(recorded.Replay), s.Report.Pinned}]
			if played == nil {
				return nil, fmt.Errorf("%s: the record is damaged: it has a run of %s, and no result", s.Path, recorded.Hashes.Scenario)
			}
			for _, name := range recorded.Targets {
				played.runs = append(played.runs, run{recorded, s, s.column(name), s.Judged(recorded), i == s.Suspect()})
			}
		}
	}
	return matches, nil
}

// A side is the runs that have the same hashes.
type side []run

func (s side) givesGolden() bool {
	return slices.ContainsFunc(s, func(r run) bool { return r.judged.Status == result.Pass })
}

func (s side) machines() (names []string) {
	for _, r := range s {
		if !slices.Contains(names, r.machine) {
			names = append(names, r.machine)
		}
	}
	return names
}

// weight is highest for the side that the others are compared with. In a tie, that is not the one where a test fails.
func (s side) weight() float64 {
	switch {
	case s.givesGolden():
		return math.Inf(1)
	case s[0].Inconclusive:
		return float64(len(s.machines())) - 0.5
	}
	return float64(len(s.machines()))
}

// sidesOf returns the sides among the runs that must agree with one, the weightiest first.
func (p *playedMatch) sidesOf(own run) (sides []side) {
	for _, r := range p.runs {
		if r.Hashes.Class != own.Hashes.Class {
			continue
		}
		if at := slices.IndexFunc(sides, func(s side) bool { return s[0].Hashes.Digest == r.Hashes.Digest }); at >= 0 {
			sides[at] = append(sides[at], r)
		} else {
			sides = append(sides, side{r})
		}
	}
	slices.SortStableFunc(sides, func(a, b side) int { return cmp.Compare(b.weight(), a.weight()) })
	return sides
}

// results returns the match's, with those of the checks on the host first.
func (p *playedMatch) results() (results []result.Result) {
	var compared []result.Result
	for _, r := range p.runs {
		sides := p.sidesOf(r)
		verdict, ok := p.compare(r, sides)
		repeated := slices.ContainsFunc(compared, func(known result.Result) bool { return known.Target == r.column && known.Status == verdict.Status })
		if ok && !repeated {
			compared = append(compared, verdict)
		}
	}
	for _, own := range p.own {
		// The comparison of the machines tells of the same failure, and knows more.
		told := slices.ContainsFunc(compared, func(c result.Result) bool {
			return c.Status == result.Fail && c.Target == own.Target && (own.Check == result.Golden && own.Tick != nil || own.Check == result.Reference && sameTick(c, own))
		})
		if !told {
			results = append(results, p.reword(own))
		}
	}
	results = append(results, compared...)
	for i := range results {
		if p.runs != nil {
			results[i].Length = p.runs[0].Hashes.Ticks
		}
	}
	onHost := slices.DeleteFunc(slices.Clone(results), func(r result.Result) bool { return !r.Check.IsHostCheck() })
	return append(onHost, slices.DeleteFunc(results, func(r result.Result) bool { return r.Check.IsHostCheck() })...)
}

func sameTick(a, b result.Result) bool { return a.Tick != nil && b.Tick != nil && *a.Tick == *b.Tick }

// compare returns how a run compares with those of other machines, or false if there is none to compare it with.
func (p *playedMatch) compare(r run, sides []side) (result.Result, bool) {
	usual, first := sides[0], p.own[0]
	verdict := result.Result{Scenario: p.scenario, Seed: p.seed, OtherSeed: first.OtherSeed, Replay: first.Replay, Target: r.column, Check: result.Machines, Status: result.Pass}
	if usual[0].Hashes.Digest == r.Hashes.Digest {
		return verdict, len(usual.machines()) > 1 && !r.Inconclusive
	}
	// A machine tells itself how its targets differ, unless they were in different checks.
	oneMachine := len(slices.Concat(sides...).machines()) == 1
	if oneMachine && result.AnyFailed(p.own) {
		return verdict, false
	}
	verdict.Against, verdict.Divergence = usual[0].column, difference(usual[0].RecordedRun, r.RecordedRun)
	// The machine may know why it misses the golden. That is no change of code, if another machine gives it.
	if usual.givesGolden() && r.judged.Cause != result.CauseCodeChange {
		verdict.Diagnosis = r.judged.Diagnosis
	}
	// It may have met the same difference among its own targets, and then has the values of that very tick.
	for _, own := range p.own {
		withUsual := slices.ContainsFunc(usual, func(other run) bool { return other.column == own.Against })
		if own.Check == result.Reference && own.Target == r.column && withUsual && sameTick(own, verdict) {
			own.Changes = verdict.Changes
			verdict.Divergence, verdict.Diagnosis = own.Divergence, own.Diagnosis
		}
	}
	if r.suspect && r.Explain != "" && r.Report.Unit == "" {
		verdict.Command = explainFrom(r.Explain, r.Path)
	}
	if r.Report.Unit == result.ProgramUnit && r.Hashes.Inputs != usual[0].Hashes.Inputs {
		return verdict.Failed(result.Diverged, calledUnalike), true
	}
	return verdict.Failed(result.Diverged, whoAgrees(sides)), true
}

const calledUnalike = "the two were not called alike, so either the machines differ, or that is the work of " +
	"the arguments, the input, --ignore, --stderr or --output. Do not update the golden before you know which"

// explainFrom adds a record to a command line of explain's. What follows -- there belongs to the game.
func explainFrom(line, record string) string {
	from := shell.Line("--from", record)
	if strings.Contains(line, " -- ") {
		return strings.Replace(line, " explain ", " explain "+from+" ", 1)
	}
	return line + " " + from
}

func whoAgrees(sides []side) string {
	names := provenance.Few(sides[0].machines())
	switch {
	case sides[0].givesGolden():
		return "this run is the odd one, since the golden holds on " + names + ". Do not update the golden"
	case len(sides[0].machines()) > len(sides[1].machines()):
		return "this run is the odd one, since " + names + " agree with each other"
	}
	return "the machines differ, and neither a golden nor a majority says which is the odd one"
}

// difference returns where two runs part, with the values at the first tick from there on that both records hold.
func difference(want, got evidence.RecordedRun) result.Divergence {
	tick, differs := golden.FirstDifference(want.Hashes, got.Hashes)
	if !differs {
		tick = min(want.Hashes.Ticks, got.Hashes.Ticks)
	}
	d, theirs := result.At(tick), got.Evidence()
	for _, state := range want.States {
		fields, held := theirs.StateAt(state.Tick)
		if state.Tick < tick || !held {
			continue
		}
		if found := result.Compare(tick, state.Fields, fields); found.Differing > 0 {
			d = found
			if state.Tick > tick {
				d.ValuesAt = &state.Tick
			}
			break
		}
	}
	d.Changes = fielddigest.Compare(want.Hashes.Fields, got.Hashes.Fields, want.Hashes.Ticks)
	return d
}

// reword gives a golden's failure the advice that its machine had to leave open.
func (p *playedMatch) reword(own result.Result) result.Result {
	at := slices.IndexFunc(p.runs, func(r run) bool { return r.column == own.Target })
	if at < 0 || own.Reason != result.CodeChanged && own.Reason != result.LayoutChanged || own.Check != result.Golden {
		return own
	}
	r := p.runs[at]
	sides := p.sidesOf(r)
	if own.Cause == result.CauseCodeChange {
		own.Fix = "" // It says to wait for this merge.
	}
	switch machines := len(sides[0].machines()); {
	case len(sides) > 1:
		return own.Failed(result.Diverged, "it differs from the golden, and the machines differ among themselves")
	case own.Cause != result.CauseCodeChange && (own.Cause != "" || own.SameCode):
		return own // The machine has found more than a change of code, and others may share its circumstances.
	case machines == 1:
		return own.Failed(own.Reason, "it differs from the golden, and no other machine has played it: either the code changed, or this machine is the odd one. "+
			"Merge another machine's record too, or run check without --record")
	case own.Reason == result.LayoutChanged:
		return own.Failed(own.Reason, fmt.Sprintf("%s, on all %d machines. So it is safe to run: %s", golden.SamePlay, machines, r.Update))
	default:
		return own.Failed(own.Reason, fmt.Sprintf("all %d machines agree, and only the golden differs. If a change was meant, run: %s", machines, r.Update))
	}
}
