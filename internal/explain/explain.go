// Package explain finds the cause of each failed check by experiment, then the line and the fix.
// Where no experiment decides, the cause is unknown.
package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/worker"
)

// Report explains the failures in a checker's report. If against names a git revision, it also
// compares each scenario with that.
func Report(ctx context.Context, checker *check.Checker, report *result.Report, against string) error {
	return withLab(ctx, checker, report, against, func(l *lab) error {
		for i := range report.Results {
			if r := &report.Results[i]; r.Status == result.Fail && !selfExplaining(r) {
				if err := l.explain(ctx, r, l.byCheck); err != nil {
					return err
				}
			}
		}
		if l.past == nil {
			return nil
		}
		return l.reviewChanges(ctx)
	})
}

// selfExplaining reports whether nothing diverged: the golden is missing or unusable, and the
// message says what to do.
func selfExplaining(r *result.Result) bool {
	return slices.Contains([]result.Reason{result.NoGolden, result.Damaged, result.OtherMode, result.Unchecked}, r.Reason)
}

// explain runs an inquiry into one failure. An experiment that can't be run costs only that
// failure's cause, and says so there.
func (l *lab) explain(ctx context.Context, r *result.Result, inquire func(context.Context, *result.Result) error) error {
	l.Progress.Expect(1)
	done := l.Progress.Begin(fmt.Sprintf("explain %s on %s, %s", r.Scenario, r.Target, r.Check))
	err := inquire(ctx, r)
	if err == nil && r.Lines == nil {
		err = l.addSuspects(ctx, r)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		tried(r, "the next experiment could not be run: %v", err)
		if r.Cause == "" {
			conclude(r, result.CauseUnknown, "the experiments were cut short")
		}
	}
	done()
	return nil
}

func (l *lab) byCheck(ctx context.Context, r *result.Result) error {
	got, err := named(r.Target)
	if err != nil {
		return err
	}
	switch {
	case slices.Contains(result.HostChecks(), r.Check):
		hostFault(r)
		return nil
	case r.Check == result.Golden:
		return l.goldenFailure(ctx, r, got)
	case r.Reason == result.Crashed && (r.Check == result.Toolchain || got == l.host() || hung(r)):
		conclude(r, result.CauseUnknown, "no experiment explains a crash that has no sound run to compare with, or a hang")
		return nil
	case r.Check == result.Toolchain:
		want := got
		got.toolchain = l.Toolchain
		return l.divergence(ctx, r, want, got)
	case r.Against == "":
		return l.divergence(ctx, r, l.host(), got)
	}
	want, err := named(r.Against)
	if err != nil {
		return err
	}
	return l.divergence(ctx, r, want, got)
}

func named(name string) (side, error) {
	t, err := target.Named(name)
	return side{Target: t}, err
}

func (l *lab) scenario(r *result.Result) worker.Scenario {
	sc, _ := l.Host.Scenario(r.Scenario)
	sc.Seed = r.Seed
	return sc
}

// sibling returns the first result of a failure's scenario and seed that matches.
func (l *lab) sibling(r *result.Result, matches func(result.Result) bool) (result.Result, bool) {
	for _, other := range l.report.Results {
		if other.Scenario == r.Scenario && other.Seed == r.Seed && matches(other) {
			return other, true
		}
	}
	return result.Result{}, false
}

// tried states an experiment and its outcome.
func tried(r *result.Result, format string, args ...any) {
	r.Experiments = append(r.Experiments, fmt.Sprintf(format, args...))
}

func conclude(r *result.Result, cause result.Cause, format string, args ...any) {
	r.Cause, r.Finding = cause, string(cause)+": "+fmt.Sprintf(format, args...)
}
