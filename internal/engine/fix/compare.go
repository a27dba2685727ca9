package fix

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/run/fleet"
	"github.com/samebits/samebits/internal/run/target"
	"github.com/samebits/samebits/internal/sys/parallel"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
	"github.com/samebits/samebits/sim"
)

// CompareWithOld plays each scenario on the host, with the files as they were and as they are now.
func CompareWithOld(ctx context.Context, builder *fleet.Builder, files []result.Rewritten) ([]result.Drift, error) {
	c := comparison{builder: builder, oldCode: oldCode(builder.Subject.About().ModuleDir, files)}
	var err error
	if c.rewritten, err = builder.Worker(ctx, builder.Machine.Host()); err != nil {
		return nil, err
	}
	if c.old, err = builder.Variant(ctx, builder.Machine.Host(), c.oldCode); err != nil {
		return nil, fmt.Errorf("building the old code: %w", err)
	}
	return parallel.Map(ctx, c.rewritten.Scenarios, c.play)
}

// oldCode returns the build that sees the files as they were.
func oldCode(moduleDir string, files []result.Rewritten) build.Variant {
	variant := build.Variant{Files: map[string]string{}}
	for _, file := range files {
		variant.Files[file.Path] = string(file.Before)
		// A module with a vendor folder builds its copied dependencies from there.
		vendored := filepath.Join(moduleDir, "vendor", filepath.FromSlash(file.Package), filepath.Base(file.Path))
		if _, err := os.Stat(vendored); err == nil {
			variant.Files[vendored] = string(file.Before)
		}
	}
	return variant
}

type comparison struct {
	builder        *fleet.Builder
	oldCode        build.Variant
	old, rewritten *client.Worker
}

func (c comparison) play(ctx context.Context, sc protocol.Scenario) (result.Drift, error) {
	drift := result.Drift{Scenario: sc.Name, Outcome: result.SameBits}
	workers := [2]*client.Worker{c.old, c.rewritten}
	traces, err := parallel.Both(func(i int) (trace.Trace, error) {
		played, err := workers[i].Trace(ctx, sc, sc.Ticks)
		if _, crashed := trace.AsCrash(err); crashed { // The check reports the new code's crash, so only the ticks before it count here.
			return played, nil
		}
		return played, err
	})
	if err != nil {
		return drift, err
	}
	drift.Through = min(len(traces[0].Digests), len(traces[1].Digests)) - 1
	first, differs := traces[0].FirstDifference(traces[1])
	if drift.Through < 0 {
		drift.Outcome = result.NotCompared
	}
	if !differs {
		return drift, nil
	}

	var sessions [2]*client.Session
	for i, worker := range workers {
		if sessions[i], err = worker.Play(ctx, protocol.Start{Scenario: sc}, first); err != nil {
			return drift, err
		}
		defer sessions[i].Close()
	}
	drift.Outcome, drift.From = result.Drifted, first
	var judge jumpFinder
	for tick := first; tick <= drift.Through; tick++ {
		states, err := parallel.Both(func(i int) (trace.State, error) { return stateAt(sessions[i], tick) })
		if err != nil {
			return drift, err
		}
		_, oldVaries := sessions[0].FirstDifference(traces[0])
		_, newVaries := sessions[1].FirstDifference(traces[1])
		if oldVaries || newVaries {
			drift.Outcome = result.NotCompared
			break
		}
		if jumps := judge.jumps(states[0].Fields, states[1].Fields); len(jumps) > 0 {
			drift.Through = tick
			return c.weigh(ctx, sc, drift, states[0].Fields, jumps)
		}
		if judge.hasGrown() {
			drift.Outcome, drift.Through = result.Grown, tick
		}
	}
	return drift, nil
}

func stateAt(session *client.Session, tick int) (trace.State, error) {
	if err := session.StepTo(tick); err != nil {
		return trace.State{}, err
	}
	return session.State()
}

// weigh excuses the jumps of values on which the old code's amd64 and arm64 disagreed: the rewrite had to change one of them.
func (c comparison) weigh(ctx context.Context, sc protocol.Scenario, drift result.Drift, old []sim.Field, jumps []sim.Difference) (result.Drift, error) {
	name := "arm64"
	if c.builder.Machine.Host().GOARCH == "arm64" {
		name = "amd64"
	}
	other, err := target.Parse(name)
	if err != nil {
		return drift, err
	}
	drift.Outcome, drift.Jumps = result.Jumped, result.FieldsOf(jumps)
	worker, err := c.builder.Variant(ctx, other[0], c.oldCode)
	if err != nil {
		drift.Unasked = name
		return drift, ctx.Err()
	}
	there, err := worker.StateAt(ctx, protocol.Start{Scenario: sc}, drift.Through)
	if _, crashed := trace.AsCrash(err); crashed {
		drift.Outcome = result.Settled
		return drift, nil
	}
	disputed := sim.Diff(old, there.Fields)
	agreed := slices.DeleteFunc(jumps, func(jump sim.Difference) bool {
		return slices.ContainsFunc(disputed, func(d sim.Difference) bool { return d.Path == jump.Path && distance(d) > doublePrecision.jump })
	})
	if len(agreed) == 0 {
		drift.Outcome = result.Settled
	} else {
		drift.Jumps = result.FieldsOf(agreed)
	}
	return drift, err
}
