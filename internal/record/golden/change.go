package golden

import (
	"slices"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/shipped/fielddigest"
	"github.com/samebits/samebits/internal/shipped/goldenfile"
	"github.com/samebits/samebits/internal/shipped/provenance"
)

// judgeChange words the failure of a run that misses its golden, and that agrees with all other runs.
func (s Set) judgeChange(r result.Finding, run Run, all []Run) result.Finding {
	now := s.Record(run)
	stored, _ := s.Load(goldenfile.FileName(now.Scenario, now.Class)) // it has just been read
	if stored.Fields != nil {
		fields, err := run.Fields()
		if err != nil {
			return r.Failed(result.Diverged, err.Error())
		}
		r.Changes = fielddigest.Compare(stored.Fields, fields, stored.Ticks)
	}
	// Fields that come with a build tag, or with no change of code, are this machine's doing.
	since, _ := changesSince(stored, run)
	r.SameCode = since.SameCode && since.Edited == nil && !since.OnlyGo()
	if r.Changes.SamePlay() && !since.SameCode && since.Build == "" {
		switch {
		case s.OneOfMany:
			return r.Failed(result.LayoutChanged, SamePlay+awaitMerge)
		case len(all) <= 1:
			return r.Failed(result.LayoutChanged, SamePlay+". No other target was checked, so this machine may be the only one with that layout. "+
				"If you made the change, it is safe to run: "+s.Update)
		}
		return r.Failed(result.LayoutChanged, SamePlay+". So it is safe to run: "+s.Update)
	}
	alone, perClass := len(all) <= 1, run.Scenario.PerFloatClass
	if s.Prebuilt {
		return s.judgeOtherBuild(r, stored, run, alone)
	}
	if doubt := s.doubt(stored, run, alone); doubt != "" {
		return r.Failed(result.CodeChanged, doubt)
	}
	if perClass && slices.ContainsFunc(all, func(other Run) bool { return s.JudgeAlone(other, false).Passes() }) {
		return r.Failed(result.CodeChanged, "the goldens of other float classes hold: the code changed for this class alone, "+
			"or its golden was not refreshed with theirs"+s.advise(alone, ". If that is so"))
	}
	finding := "every target agrees and only the golden differs, so the code changed"
	switch {
	case alone:
		finding = "either the code changed, or this machine differs from those that made the golden: no other target was checked"
	case s.OneOfMany:
		finding = "either the code changed, or this machine differs from those that made the golden: every target here agrees"
	case perClass:
		finding = "every float class differs from its golden, so the code changed"
	}
	if s.Profile != "" {
		finding += ". Or the golden was made without the profile " + s.Profile + " as it is now, which GOFLAGS=-pgo=off would show"
	}
	finding += s.advise(alone, ". If a change was meant")
	// The tick is then that of the new layout, which is easily taken for the whole change.
	if c := r.Changes; c != nil && c.Changed != nil && c.Unshared() != nil && !alone && !s.OneOfMany {
		finding = "more than the layout has changed: to see where play first differs, run: " + s.Explain + "\n" + finding
	}
	return r.Failed(result.CodeChanged, finding)
}

// judgeOtherBuild is for a command, of which nobody knows whether it has the code that made the golden.
func (s Set) judgeOtherBuild(r result.Finding, stored goldenfile.Golden, run Run, alone bool) result.Finding {
	finding := "this build gives other results than the one that made the golden, so the two would desync"
	if !alone {
		finding = "every variant agrees, and only the golden differs"
	}
	if stored.Inputs != run.Trace.Inputs {
		finding += ". Its call is another too, in " + s.inputs()
	}
	if since, _ := changesSince(stored, run); since.Circumstances() != "" {
		finding += ". Also, " + since.Circumstances()
	}
	if alone && !s.OneOfMany {
		return r.Failed(result.Diverged, finding+". To find the cause, run: "+s.Explain)
	}
	return r.Failed(result.CodeChanged, finding+s.advise(alone, ". If a change was meant"))
}

// SamePlay is the finding for a change of layout alone.
const SamePlay = "only the layout of the state has changed: every field that the golden has too plays as before"

const awaitMerge = ". A merge of the records shows whether the other machines agree"

// advise ends a message with the way on. An update is advised on some condition, and only if other runs agree with
// this one: a run that is alone may be the odd one, and its golden would then fail everybody else.
func (s Set) advise(alone bool, condition string) string {
	switch {
	case s.OneOfMany:
		return awaitMerge
	case !alone:
		return condition + ", run: " + s.Update
	case s.Explain != "":
		return ". To find the cause, run: " + s.Explain
	}
	return ". To see whether other machines agree, check each with --record, and merge the records"
}

// changesSince compares what a run was made from with what a golden was, if both are known.
func changesSince(stored goldenfile.Golden, run Run) (provenance.Changes, bool) {
	if stored.From == nil || run.From == nil {
		return provenance.Changes{}, false
	}
	return run.From().Since(*stored.From), true
}

// doubt returns the message for a run that misses its golden, if the golden's provenance says more than that
// the code may have changed. An update would bless whatever else did, so it is advised only for what an author does on purpose.
func (s Set) doubt(stored goldenfile.Golden, run Run, alone bool) string {
	c, known := changesSince(stored, run)
	others, lookFirst := c.Circumstances(), ". Put that back, and check again"
	if s.Explain != "" {
		lookFirst = ". To find the cause, run: " + s.Explain
	}
	const sameCode = "the code is as it was when the golden was made"
	switch {
	case !known, !c.SameCode && others == "":
		return ""
	case !c.SameCode:
		return "the code may have changed, but so has more since the golden was made: " + others + lookFirst
	case c.SameData && c.OnlyGo():
		return sameCode + ", but " + others + ". Check with GOTOOLCHAIN=" + stored.From.Go +
			s.advise(alone, ", or if all players are to move to this release")
	case others != "":
		return sameCode + ", but " + others + lookFirst
	case c.Edited != nil:
		return sameCode + ", and the data changed: " + provenance.Few(c.Edited) + s.advise(alone, ". If that was meant")
	case !c.SameData:
		return sameCode + ", so its data changed, or this machine differs" + lookFirst
	}
	return "the code, the data and the build are as they were when the golden was made, so this machine or its environment differs" + lookFirst
}

// blessing says what an update takes in that is no change of code, after a semicolon, or returns "".
func blessing(stored goldenfile.Golden, run Run) string {
	switch c, _ := changesSince(stored, run); {
	case !c.SameCode:
	case c.Circumstances() != "":
		return "; the code is as it was, but " + c.Circumstances()
	case c.SameData:
		return "; the code and the data are as they were, so this machine or its environment differs"
	}
	return ""
}
