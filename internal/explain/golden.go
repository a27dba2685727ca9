package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/golden"
	"github.com/samebits/samebits/internal/parallel"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/trace"
)

// adviseUpdate replaces the check's message, which had less to go on.
func (e *explainer) adviseUpdate(r *result.Result) {
	r.Message, r.Fix = "", "if the change was meant, run: "+e.Goldens.Update
}

func (e *explainer) goldenFailure(ctx context.Context, r *result.Result, got side) error {
	if r.Tick == nil {
		conclude(r, result.CauseCodeChange, "the scenario is not the one that the golden records")
		return nil
	}
	if e.past != nil {
		if err := e.sincePast(ctx, r, got); err != nil || r.Cause != "" {
			return err
		}
	}
	stored, err := e.goldenOf(ctx, r, got)
	if err != nil {
		return err
	}
	return e.seekHolder(ctx, r, got, stored)
}

// goldenOf returns the golden that judges a side.
func (e *explainer) goldenOf(ctx context.Context, r *result.Result, s side) (golden.Golden, error) {
	w, err := e.worker(ctx, s, e.mode())
	if err != nil {
		return golden.Golden{}, err
	}
	class := ""
	if e.scenario(r).PerFloatClass {
		class = w.Class()
	}
	return e.Goldens.Load(golden.FileName(r.Scenario, class))
}

// seekHolder looks for a target that still gives the golden. If there is one, the code is as it was
// and the two targets diverge.
func (e *explainer) seekHolder(ctx context.Context, r *result.Result, got side, stored golden.Golden) error {
	sc, class := e.scenario(r), stored.Class
	sides := e.runnable(ctx, got.Name, "amd64", "arm64", "wasm")
	holding, err := parallel.Map(ctx, sides, func(ctx context.Context, s side) (bool, error) {
		if w, err := e.worker(ctx, s, e.mode()); err != nil || class != "" && w.Class() != class {
			return false, err
		}
		played, err := e.play(ctx, s, e.mode(), sc, *r.Tick)
		return err == nil && stored.Holds(played.Digests), err
	})
	if err != nil {
		return err
	}
	if i := slices.Index(holding, true); i >= 0 {
		tried(r, "other targets against the golden: %v still gives it", sides[i])
		return e.against(ctx, r, sides[i], got)
	}

	var names []string
	for _, s := range sides {
		names = append(names, s.Name)
	}
	tried(r, "%s against the golden: none gives it", strings.Join(names, ", "))
	if _, ok := e.sibling(r, func(o result.Result) bool {
		return o.Check == result.Environment && o.Status == result.Fail && *o.Tick <= *r.Tick
	}); ok {
		conclude(r, result.CauseUnknown, "the code changed, or the golden comes from another environment: mend that failure first")
		return nil
	}
	suspects := "the simulation, a dependency or the Go release"
	if e.About.Profile != "" {
		suspects = "the profile " + e.About.Profile + ", " + suspects
	}
	conclude(r, result.CauseCodeChange, "%s is not the one that made the golden", suspects)
	if e.adviseUpdate(r); e.past == nil {
		r.Fix += "\nto see the values first, add --against and the commit that made the golden"
	}
	return nil
}

// against makes a result one of two sides that differ by its tick, and explains that.
func (e *explainer) against(ctx context.Context, r *result.Result, want, got side) error {
	sides, sc := [2]side{want, got}, e.scenario(r)
	traces, err := parallel.Both(func(i int) (trace.Trace, error) { return e.play(ctx, sides[i], e.mode(), sc, *r.Tick) })
	if err != nil {
		return err
	}
	o := compare(traces)
	if !o.differ {
		conclude(r, result.CauseUnknown, "here, %v and %v agree through tick %d: is this the commit that failed?", want, got, o.tick)
		return nil
	}
	states, err := parallel.Both(func(i int) (trace.State, error) { return e.state(ctx, sides[i], e.mode(), sc, o.tick) })
	if err != nil {
		return err
	}
	r.Against, r.Reason, r.Message, r.Divergence = want.Name, result.Diverged, "", result.CompareStates(o.tick, states[0], states[1])
	return e.divergence(ctx, r, want, got)
}
