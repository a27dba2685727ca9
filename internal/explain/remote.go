package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/bundle"
	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/sim"
)

// Bundle explains a failure on another machine. The checker must be in the bundle's mode.
func Bundle(ctx context.Context, checker *check.Checker, b bundle.Bundle, against string) (*result.Report, error) {
	bad, _ := b.FirstBad()
	if sc, ok := checker.Host.Scenario(b.Scenario.Name); !ok {
		return nil, fmt.Errorf("%s has no scenario named %q: check out the commit that failed", checker.Package.Pattern, b.Scenario.Name)
	} else if sc.Ticks < bad.Tick || sc.Players != b.Scenario.Players {
		return nil, fmt.Errorf("%s is not set up as in the bundle: check out the commit that failed", sc.Name)
	}
	fleet, err := checker.Fleet(ctx, checker.TargetsOrCore())
	if err != nil {
		return nil, err
	}
	report := checker.NewReport(fleet)
	// Only the facts of the failure are taken: a bundle is a file from elsewhere.
	was := b.Result
	report.Results = []result.Result{{Scenario: b.Scenario.Name, Seed: b.Scenario.Seed, Target: was.Target, Check: was.Check,
		Status: result.Fail, Reason: was.Reason, Setting: was.Setting, Divergence: was.Divergence}}

	return report, withLab(ctx, checker, report, against, func(l *lab) error {
		return l.explain(ctx, &report.Results[0], func(ctx context.Context, r *result.Result) error {
			err := l.remoteFailure(ctx, r, b)
			f := b.Fingerprint
			r.Message = strings.TrimSuffix(fmt.Sprintf("on %s/%s, %s, float class %s, %s", f.OS, f.Arch, f.Go, f.Class(), f.CPU), ", ")
			return err
		})
	})
}

func (l *lab) remoteFailure(ctx context.Context, r *result.Result, b bundle.Bundle) error {
	if slices.Contains(result.HostChecks(), r.Check) {
		hostFault(r)
		return nil
	}
	if r.Check == result.Toolchain {
		return l.remoteToolchain(ctx, r)
	}
	bad, _ := b.FirstBad()
	sc := l.scenario(r)
	gives := func(s side, tick bundle.Tick) (bool, error) {
		trace, err := l.play(ctx, s, l.mode(), sc, tick.Tick)
		return err == nil && trace.Digest() == tick.Hash, err
	}

	// A target that gives the same bits can stand in for the machine in every experiment.
	sides := l.witnesses(r.Target)
	rank := func(s side) int {
		return slices.Index([]bool{s.Name == r.Target, s.GOARCH == b.Fingerprint.Arch, true}, true)
	}
	slices.SortStableFunc(sides, func(a, b side) int { return cmp.Compare(rank(a), rank(b)) })
	for _, s := range sides {
		s.toolchain = l.Toolchain
		if same, err := gives(s, bad); err != nil {
			return err
		} else if !same {
			continue
		}
		tried(r, "%v here: it gives the bundle's bits, and stands in for that machine", s)
		if r.Check == result.Golden {
			return l.goldenFailure(ctx, r, s)
		}
		want, err := named(b.Result.Against)
		if err != nil || !l.canRun(want) {
			conclude(r, result.CauseUnknown, "%q, which it was compared with, can't run here", b.Result.Against)
			return nil
		}
		return l.against(ctx, r, want, s)
	}
	tried(r, "each target here: none gives the bundle's bits")
	return l.withoutStandIn(ctx, r, b, gives)
}

func (l *lab) remoteToolchain(ctx context.Context, r *result.Result) error {
	want, err := named(r.Target)
	if err != nil {
		return err
	}
	if l.Toolchain == "" {
		// A file from elsewhere does not get to choose a toolchain to download.
		conclude(r, result.CauseUnknown, "it takes the other Go release to find out")
		r.Fix = "add --go " + strings.TrimPrefix(r.Setting, "GOTOOLCHAIN=")
		return nil
	}
	return l.against(ctx, r, want, side{want.Target, l.Toolchain})
}

// withoutStandIn compares the bundle's state with the host's, and says what the fingerprints allow.
func (l *lab) withoutStandIn(ctx context.Context, r *result.Result, b bundle.Bundle, gives func(side, bundle.Tick) (bool, error)) error {
	bad, _ := b.FirstBad()
	if before := b.Ticks[0]; before.Tick == bad.Tick-1 {
		if same, err := gives(l.host(), before); err != nil {
			return err
		} else if !same {
			conclude(r, result.CauseUnknown, "this machine already differs at tick %d: is this the commit that failed?", before.Tick)
			return nil
		}
	}
	here, err := l.state(ctx, l.host(), l.mode(), l.scenario(r), bad.Tick)
	if err != nil {
		return err
	}
	r.Against, r.Divergence = l.host().Name+" here", result.Compare(bad.Tick, here, bad.Fields)
	if blameNaNs(r, sim.Diff(here, bad.Fields)); r.Cause != "" {
		return nil
	}

	var kinds []string
	for _, family := range l.Host.Fingerprint.Diff(b.Fingerprint) {
		if kind := string(family.Kind()); !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	tried(r, "the two fingerprints: they differ in %s", cmp.Or(strings.Join(kinds, ", "), "nothing"))
	conclude(r, result.CauseUnknown, "no experiment is possible without a target that gives the same bits")
	var advice []string
	if s, err := named(r.Target); err == nil && !l.canRun(s) {
		advice = append(advice, l.Package.Host.Plan(s.Target).Missing)
	}
	if b.Fingerprint.Go != cmp.Or(l.Toolchain, l.Host.Go) {
		advice = append(advice, "add --go "+b.Fingerprint.Go+", which that machine built with")
	}
	r.Fix = strings.Join(advice, "\n")
	return nil
}
