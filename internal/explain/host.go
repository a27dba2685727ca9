package explain

import "github.com/samebits/samebits/internal/result"

// hostFault explains a check that needs no second platform. Each such check is an experiment
// already: it changes one thing, and fails only after reruns have agreed.
func hostFault(r *result.Result) {
	const steady = "plain reruns agree"
	switch r.Check {
	case result.Rerun:
		tried(r, "the same binary and inputs in a fresh process: it differs")
		blame(r, result.CauseUnrepeatable)
	case result.SecondMatch:
		tried(r, "a second match in one process: it differs, though %s", steady)
		blame(r, result.CauseProcessState)
	case result.Environment:
		changed := "other settings"
		if r.Setting != (result.Setting{}) {
			changed = r.Setting.String()
		}
		tried(r, "the same binary with %s: it differs, though %s", changed, steady)
		blame(r, result.CauseEnvironment)
	case result.Observer:
		tried(r, "calling State only at the end: it differs, though %s", steady)
		blame(r, result.CauseObserver)
	case result.Rollback:
		tried(r, "Save, wrong inputs and Load: it differs, though %s", steady)
		blame(r, result.CauseSnapshot)
	default:
		tried(r, "moving to a fresh simulation as bytes: it differs, though %s", steady)
		blame(r, result.CauseSnapshot)
	}
}

// blame gives a result one of the causes whose lines only vet can suggest.
func blame(r *result.Result, cause result.Cause) {
	var finding string
	switch cause {
	case result.CauseUnrepeatable:
		finding = "the result depends on something besides the seed and the inputs"
		r.Fix = "look for map order, the clock, a global random generator, select and racing goroutines"
	case result.CauseProcessState:
		finding = "something outlives a match and reaches the next"
		r.Fix = "move package variables, counters and pools into the simulation"
	case result.CauseEnvironment:
		finding = "the result depends on how the machine is set up"
		r.Fix = "keep the processor count, the time zone and the collector out of the simulation"
	case result.CauseObserver:
		finding = "State changes the simulation"
		r.Fix = "make State read only: it must not sort in place, fill a cache or draw a random number"
	default:
		finding = "a restored simulation plays on differently"
		r.Fix = "save all that a later tick reads, caches too, and copy slices and maps rather than share them"
	}
	conclude(r, cause, "%s", finding)
}
