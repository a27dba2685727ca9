package conformance

import (
	"context"
	"fmt"
	"slices"

	"github.com/samebits/samebits/internal/bundle"
	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/printable"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/internal/workers"
)

// An outcome is how a spec ends. With neither a failure nor a skip, it passes.
type outcome struct {
	failure, skip string
	warnings      []string
}

func (s *suite) inThisProcess(ctx context.Context, w *workers.Worker, sc worker.Scenario) (outcome, error) {
	if s.Pinned {
		return outcome{skip: "this test binary is not pinned"}, nil
	}
	r, err := check.NewGoldens(s.moduleDir, s.Options.Goldens, s.pattern, false).PlayAndJudge(ctx, w, sc, s.Targets != nil)
	if err != nil {
		return outcome{}, err
	}
	return s.conclude(ctx, w, r)
}

func (s *suite) onHost(ctx context.Context, name string, hostCheck result.Check) (outcome, error) {
	run, err := s.hostRun(ctx, name)
	if err != nil {
		return outcome{}, err
	}
	// A crash leaves one result for all the checks.
	at := max(0, slices.IndexFunc(run.Results, func(r result.Result) bool { return r.Check == hostCheck }))
	o, err := s.conclude(ctx, s.checker.Host, run.Results[at])
	for _, warning := range run.Warnings {
		if hostCheck == result.Rerun {
			o.warnings = append(o.warnings, printable.Line(warning.Message))
		}
	}
	return o, err
}

func (s *suite) onTarget(ctx context.Context, name string, t target.Target) (outcome, error) {
	run, err := s.hostRun(ctx, name)
	if err != nil {
		return outcome{}, err
	}
	if run.Unfit != "" {
		// A run that is filtered to this target has no other spec to fail.
		failure := run.Results[slices.IndexFunc(run.Results, func(r result.Result) bool { return r.Status == result.Fail })]
		if s.reported[name] {
			return outcome{skip: run.Unfit}, nil
		}
		return s.conclude(ctx, s.checker.Host, failure)
	}
	fleet, err := s.checker.Fleet(ctx, []target.Target{t})
	if err != nil {
		return outcome{}, err
	}
	if len(fleet.Absent) > 0 {
		return outcome{skip: fleet.Absent[0].Missing}, nil
	}
	results, err := s.checker.OnTargets(ctx, run, fleet)
	if err != nil {
		return outcome{}, err
	}
	return s.conclude(ctx, fleet.Workers[0], results...)
}

func (s *suite) hostRun(ctx context.Context, name string) (check.HostRun, error) {
	if run, ok := s.hostRuns[name]; ok {
		return run, nil
	}
	if s.checker == nil && s.buildErr == nil {
		s.checker, s.buildErr = s.build(ctx)
	}
	if s.buildErr != nil {
		return check.HostRun{}, s.buildErr
	}
	sc, ok := s.checker.Host.Scenario(name)
	if !ok {
		return check.HostRun{}, fmt.Errorf("built without its tests, %s has no scenario %s", s.pattern, name)
	}
	run, err := s.checker.OnHost(ctx, sc, result.HostChecks()...)
	if err == nil {
		s.hostRuns[name] = run
	}
	return run, err
}

// conclude turns one worker's results into an outcome, and leaves a bundle for a divergence.
// The last result is the one that a skip goes by.
func (s *suite) conclude(ctx context.Context, w *workers.Worker, results ...result.Result) (outcome, error) {
	r := &result.Report{Package: s.pattern, Pinned: s.Pinned, Targets: []result.Target{check.Describe(w)}, Results: results}
	o := outcome{failure: report.Failures(r)}
	if o.failure != "" && ownTags() != "" {
		o.failure += "  run samebits with " + printable.Command("GOFLAGS=-tags="+ownTags()) + ", as this test was built\n"
	}
	last := results[len(results)-1]
	if last.Status == result.Skip {
		o.skip = last.Message
	}
	if last.Status == result.Fail && (last.Check == result.Rerun || last.Check == result.Run) {
		s.reported[last.Scenario] = true
	}
	if at := slices.IndexFunc(results, bundle.Wanted); at >= 0 {
		path, err := bundle.Save(ctx, s.bundles, r, w, results[at])
		if err != nil {
			o.failure += fmt.Sprintf("  no bundle was written: %v\n", err)
		} else {
			o.failure += "  bundle " + printable.Line(path) + "\n"
		}
	}
	return o, ctx.Err()
}
