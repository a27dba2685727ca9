package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/samebits/samebits/internal/explain/revision"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/internal/workers"
	"github.com/samebits/samebits/sim"
)

// past is the package as it was at a commit.
type past struct {
	copy  *revision.Copy
	pkg   *workers.Package
	shown map[string]bool // the scenarios whose changes a golden's failure already holds
}

func (l *lab) openPast(ctx context.Context, rev string) (err error) {
	l.Progress.Expect(1)
	done := l.Progress.Begin("build " + rev)
	p := &past{shown: map[string]bool{}}
	if p.copy, err = revision.Export(ctx, l.Package.ModuleDir, rev); err != nil {
		return err
	}
	l.past = p
	if p.pkg, err = workers.Open(ctx, p.copy.Dir, l.Package.ImportPath); err != nil {
		return err
	}
	if p.pkg.ModuleDir == l.Package.ModuleDir {
		return errors.New("GOWORK leads back to the work tree: unset it")
	}
	p.pkg.Timeout = l.Package.Timeout
	if _, err = l.pastWorker(ctx, l.host()); err == nil {
		done()
	}
	return err
}

func (p *past) close() error {
	var err error
	if p.pkg != nil {
		err = p.pkg.Close()
	}
	return errors.Join(err, p.copy.Remove())
}

func (l *lab) pastWorker(ctx context.Context, s side) (*workers.Worker, error) {
	return l.past.pkg.Build(ctx, l.Package.Host.Plan(s.Target), workers.Pinned(l.Pinned))
}

// pastTrace plays the past's code with the present's seed and length. It returns false if the past
// has no such scenario.
func (l *lab) pastTrace(ctx context.Context, s side, sc worker.Scenario) (workers.Trace, bool, error) {
	w, err := l.pastWorker(ctx, s)
	if err != nil {
		return workers.Trace{}, false, err
	}
	if _, ok := w.Scenario(sc.Name); !ok {
		return workers.Trace{}, false, nil
	}
	trace, err := playOnce(ctx, w, sc, sc.Ticks)
	return trace, true, err
}

// sincePast proves a change of code, if the past gives the golden on the target that now does not.
func (l *lab) sincePast(ctx context.Context, r *result.Result, sc worker.Scenario, s side, holds func(workers.Trace) bool) error {
	then, existed, err := l.pastTrace(ctx, s, sc)
	if err != nil {
		return err
	}
	if !existed || !holds(workers.Trace{Hashes: then.Hashes[:min(*r.Tick+1, len(then.Hashes))]}) {
		tried(r, "commit %s against the golden: it does not give it either", l.past.copy.Commit)
		return nil
	}
	tried(r, "commit %s against the golden: it gives it", l.past.copy.Commit)
	l.past.shown[sc.Name] = true
	l.adviseUpdate(r)
	return l.showChange(ctx, r, sc, s, *r.Tick)
}

// showChange fills a result with the values that changed at a tick, and says where that leads.
func (l *lab) showChange(ctx context.Context, r *result.Result, sc worker.Scenario, s side, tick int) error {
	conclude(r, result.CauseCodeChange, "the values on the left are those of commit %s", l.past.copy.Commit)
	w, err := l.pastWorker(ctx, s)
	if err != nil {
		return err
	}
	for _, at := range slices.Compact([]int{tick, sc.Ticks}) {
		states, err := both(func(i int) ([]sim.Field, error) {
			if i == 1 {
				return l.state(ctx, s, l.mode(), sc, at)
			}
			state, err := w.StateAt(ctx, worker.Start{Scenario: sc}, at)
			if err != nil {
				err = fmt.Errorf("commit %s: %w", l.past.copy.Commit, err)
			}
			return state.Fields, err
		})
		if err != nil {
			return err
		}
		if at == tick {
			r.Divergence = result.Compare(tick, states[0], states[1])
			continue
		}
		end := result.Measure(at, states[0], states[1])
		tried(r, "both to the end: at tick %d, values that differ: %d, by up to %.3g", at, end.Differing, end.Error)
	}
	return nil
}

// reviewChanges compares each scenario with the past. So a change shows even once its golden is updated.
func (l *lab) reviewChanges(ctx context.Context) error {
	var results []result.Result
	for _, earlier := range l.report.Results {
		results = append(results, earlier)
		// A scenario that passes its reruns on the host has one result to compare.
		if own, _ := l.Host.Scenario(earlier.Scenario); earlier.Check != result.Rerun || earlier.Status != result.Pass ||
			earlier.Target != l.Host.Plan.Name ||
			l.past.shown[earlier.Scenario] && earlier.Seed == own.Seed {
			continue
		}
		r := result.Result{Scenario: earlier.Scenario, Seed: earlier.Seed, Target: earlier.Target,
			Check: result.Revision, Against: "commit " + l.past.copy.Commit, Status: result.Pass}
		sc := l.scenario(&r)
		then, existed, err := l.pastTrace(ctx, l.host(), sc)
		if err != nil {
			return err
		}
		now, err := l.play(ctx, l.host(), l.mode(), sc, sc.Ticks)
		if err != nil {
			return err
		}
		if tick, differs := then.FirstDifference(now); !existed {
			r.Status, r.Reason, r.Message = result.Skip, result.NotApplicable, "the scenario is new"
		} else if differs {
			r.Status, r.Reason, r.Divergence = result.Fail, result.CodeChanged, result.At(tick)
			if err := l.explain(ctx, &r, func(ctx context.Context, r *result.Result) error { return l.showChange(ctx, r, sc, l.host(), tick) }); err != nil {
				return err
			}
		}
		results = append(results, r)
	}
	l.report.Results = results
	return nil
}
