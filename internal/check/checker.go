// Package check runs scenarios on the host and on targets, and compares what they give.
package check

import (
	"context"
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/samebits/samebits/internal/progress"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/internal/workers"
)

// Options says what to check. The zero Options checks every scenario on the core targets that can run.
type Options struct {
	Targets   []target.Target // if given, each must be able to run and have a golden
	Run       *regexp.Regexp
	Goldens   string // the folder; by default, goldens at the module's root
	Pinned    bool
	Toolchain string  // another Go release to compare with, as in go1.27.3
	Seed      *uint64 // in place of each scenario's own
	Seeds     int     // how many further seeds to sweep
	Shard     Shard
	Growth    bool // also measure how each divergence between targets grows
	Progress  *progress.Meter
}

// TargetsOrCore returns the targets that were given, or else the core ones.
func (o Options) TargetsOrCore() []target.Target {
	if o.Targets == nil {
		return target.Core()
	}
	return o.Targets
}

// Shard is one of Count equal parts of the work, from 1. The zero Shard is all of it.
type Shard struct{ Index, Count int }

// Checker checks one package.
type Checker struct {
	Options
	Package   *workers.Package
	Host      *workers.Worker
	Scenarios []worker.Scenario // those that Run selects
	Goldens   Goldens

	slots     chan struct{} // bounds how many simulations play at once
	announced sync.Map      // the builds that Progress has been told of
}

// New builds the host's worker and selects the scenarios.
func New(ctx context.Context, pkg *workers.Package, options Options) (*Checker, error) {
	c := &Checker{Options: options, Package: pkg, slots: make(chan struct{}, runtime.GOMAXPROCS(0))}
	c.Goldens = NewGoldens(pkg.ModuleDir, options.Goldens, pkg.Pattern, options.Pinned)
	for _, t := range options.Targets {
		if plan := pkg.Host.Plan(t); plan.Runner == "" {
			return nil, fmt.Errorf("can't run %s here: %s", t.Name, plan.Missing)
		}
	}
	own, err := pkg.Host.Own()
	if err != nil {
		return nil, err
	}
	if c.Host, err = c.Worker(ctx, own.Target); err != nil {
		return nil, err
	}
	for _, sc := range c.Host.Scenarios {
		if options.Run == nil || options.Run.MatchString(sc.Name) {
			c.Scenarios = append(c.Scenarios, sc)
		}
	}
	if len(c.Scenarios) == 0 {
		return nil, fmt.Errorf("--run %q matches no scenario: %s has %s", options.Run, pkg.Pattern, c.Host.ScenarioNames())
	}
	return c, nil
}

// Worker returns a target's worker, in the mode that is being checked.
func (c *Checker) Worker(ctx context.Context, t target.Target) (*workers.Worker, error) {
	return c.build(ctx, t, "")
}

// WorkerOf returns the worker that gave a result.
func (c *Checker) WorkerOf(ctx context.Context, r result.Result) (*workers.Worker, error) {
	t, err := target.Named(r.Target)
	if err != nil {
		return nil, err
	}
	if r.Check == result.Toolchain {
		return c.build(ctx, t, c.Toolchain)
	}
	return c.Worker(ctx, t)
}

func (c *Checker) build(ctx context.Context, t target.Target, toolchain string) (*workers.Worker, error) {
	name := strings.TrimSpace(t.Name + " " + toolchain)
	done := func() {}
	if _, again := c.announced.LoadOrStore(name, true); !again {
		c.Progress.Expect(1)
		done = c.Progress.Begin("build " + name)
	}
	variant := workers.Pinned(c.Pinned)
	variant.Toolchain = toolchain
	w, err := c.Package.Build(ctx, c.Package.Host.Plan(t), variant)
	if err == nil {
		done()
	}
	return w, err
}

// Fleet is the workers for a list of targets.
type Fleet struct {
	Workers []*workers.Worker
	Absent  []target.Plan // of the targets that can't run here
}

// Fleet builds the workers for targets, several at once.
func (c *Checker) Fleet(ctx context.Context, targets []target.Target) (Fleet, error) {
	var (
		fleet    Fleet
		runnable []target.Target
	)
	for _, t := range targets {
		if plan := c.Package.Host.Plan(t); plan.Runner == "" {
			fleet.Absent = append(fleet.Absent, plan)
		} else {
			runnable = append(runnable, t)
		}
	}
	var err error
	fleet.Workers, err = Parallel(ctx, runnable, c.Worker)
	return fleet, err
}

// Describe returns the fleet's part of a report.
func (f Fleet) Describe() []result.Target {
	var described []result.Target
	for _, w := range f.Workers {
		described = append(described, Describe(w))
	}
	for _, plan := range f.Absent {
		described = append(described, result.Target{Name: plan.Name, Missing: plan.Missing})
	}
	return described
}

// Describe returns a worker's part of a report.
func Describe(w *workers.Worker) result.Target {
	runner := w.Plan.Runner
	return result.Target{Name: w.Plan.Name, Runner: string(runner), Emulated: runner == target.Qemu, Class: w.Class(), Go: w.Go}
}

// Parallel maps items in order, as many at once as there are processors, and stops at an error.
func Parallel[In, Out any](ctx context.Context, items []In, do func(context.Context, In) (Out, error)) ([]Out, error) {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(2, runtime.GOMAXPROCS(0)))
	out := make([]Out, len(items))
	for i, item := range items {
		group.Go(func() (err error) {
			if err = ctx.Err(); err == nil {
				out[i], err = do(ctx, item)
			}
			return err
		})
	}
	return out, group.Wait()
}

func (c *Checker) takeSlot() (release func()) {
	c.slots <- struct{}{}
	return func() { <-c.slots }
}

// reproduce returns the command that repeats one result.
func (c *Checker) reproduce(r result.Result) string {
	more := []string{"--run", "^" + regexp.QuoteMeta(r.Scenario) + "$", "--targets", r.Target}
	if r.Against != "" && r.Against != c.Host.Plan.Name && r.Against != r.Target {
		more[3] = r.Against + "," + r.Target
	}
	if own, _ := c.Host.Scenario(r.Scenario); r.Seed != own.Seed {
		more = append(more, "--seed", strconv.FormatUint(r.Seed, 10))
	}
	if r.Check == result.Toolchain {
		more = append(more, "--go", c.Toolchain)
	}
	if c.Package.Timeout != workers.DefaultTimeout {
		more = append(more, "--timeout", c.Package.Timeout.String())
	}
	return c.Goldens.command("check", more...)
}

// newResult returns a pass.
func newResult(sc worker.Scenario, w *workers.Worker, check result.Check) result.Result {
	return result.Result{Scenario: sc.Name, Seed: sc.Seed, Target: w.Plan.Name, Check: check, Status: result.Pass}
}

func failed(r result.Result, reason result.Reason, message string) result.Result {
	r.Status, r.Reason, r.Message = result.Fail, reason, message
	return r
}

func skipped(r result.Result, reason result.Reason, message string) result.Result {
	r.Status, r.Reason, r.Message = result.Skip, reason, message
	return r
}

func diverged(r result.Result, d result.Divergence) result.Result {
	r.Divergence = d
	if d.Differing == 0 {
		return failed(r, result.Diverged, "each path has the same value, but State wrote them in another order or other scopes")
	}
	return failed(r, result.Diverged, "")
}

// crashed turns a simulation's crash into a failure. Any other error means that the check could not run.
func crashed(r result.Result, err error) (result.Result, error) {
	crash, ok := workers.AsCrash(err)
	if !ok {
		return r, err
	}
	r.Divergence = result.At(crash.Tick)
	return failed(r, result.Crashed, crash.What), nil
}

// compareNow compares the states of two sessions that stand at one tick.
func compareNow(want, got *workers.Session) (result.Divergence, error) {
	wanted, err := want.State()
	if err != nil {
		return result.Divergence{}, err
	}
	found, err := got.State()
	return result.Compare(got.Tick(), wanted.Fields, found.Fields), err
}
