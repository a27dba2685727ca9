// Package fleet joins a subject to a machine: it gives the subject's worker for each target that the
// machine can run, and builds each once. Checks, experiments and replays all get their workers here.
package fleet

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/samebits/samebits/internal/build"
	"github.com/samebits/samebits/internal/launch"
	"github.com/samebits/samebits/internal/memo"
	"github.com/samebits/samebits/internal/parallel"
	"github.com/samebits/samebits/internal/progress"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/subject"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/worker/client"
)

// Builder makes one subject's workers. It serves any number of goroutines.
type Builder struct {
	Subject  subject.Subject
	Machine  launch.Machine
	Pinned   bool
	Timeout  time.Duration // for one tick, natively; 0 means [client.DefaultTimeout]
	Progress *progress.Meter

	workers memo.Table[*client.Worker]
}

// Worker returns a target's worker, plain or pinned as the builder is.
func (b *Builder) Worker(ctx context.Context, t target.Target) (*client.Worker, error) {
	return b.WorkerBy(ctx, t, "")
}

// WorkerBy is Worker with another Go release, as in go1.27.3, or with the usual one for "".
func (b *Builder) WorkerBy(ctx context.Context, t target.Target, toolchain string) (*client.Worker, error) {
	variant := build.Mode(b.Pinned)
	variant.Toolchain = toolchain
	return b.build(ctx, t, variant, b.Progress)
}

// Variant returns a worker for an experiment.
func (b *Builder) Variant(ctx context.Context, t target.Target, variant build.Variant) (*client.Worker, error) {
	return b.build(ctx, t, variant, nil)
}

func (b *Builder) build(ctx context.Context, t target.Target, variant build.Variant, meter *progress.Meter) (*client.Worker, error) {
	if err := b.Require(t); err != nil {
		return nil, err
	}
	return b.workers.Get(ctx, func() (*client.Worker, error) {
		meter.Expect(1)
		done := meter.Begin(strings.TrimSpace("build " + t.Name + " " + variant.Toolchain))
		w, err := b.Subject.Worker(ctx, b.Machine.Plan(t), variant, cmp.Or(b.Timeout, client.DefaultTimeout))
		if err == nil {
			done()
		}
		return w, err
	}, t, variant)
}

// Require fails if the machine can't run one of the targets.
func (b *Builder) Require(targets ...target.Target) error {
	for _, t := range targets {
		if missing := b.Machine.Plan(t).Missing; missing != "" {
			return fmt.Errorf("can't run %s here: %s", t.Name, missing)
		}
	}
	return nil
}

// Fleet is the workers for a list of targets.
type Fleet struct {
	Workers []*client.Worker
	Absent  []result.Target // those that have none, each with the reason
}

// Fleet builds the workers for those targets that can run, several at once.
func (b *Builder) Fleet(ctx context.Context, targets []target.Target) (Fleet, error) {
	var (
		fleet    Fleet
		runnable []target.Target
		err      error
	)
	for _, t := range targets {
		if missing := b.Machine.Plan(t).Missing; missing != "" {
			fleet.Absent = append(fleet.Absent, result.Target{Name: t.Name, Missing: missing})
		} else {
			runnable = append(runnable, t)
		}
	}
	fleet.Workers, err = parallel.Map(ctx, runnable, b.Worker)
	return fleet, err
}

// Summary returns the fleet's part of a report.
func (f Fleet) Summary() []result.Target {
	var targets []result.Target
	for _, w := range f.Workers {
		targets = append(targets, w.Summary())
	}
	return append(targets, f.Absent...)
}
