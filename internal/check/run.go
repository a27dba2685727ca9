package check

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/samebits/samebits/internal/fleet"
	"github.com/samebits/samebits/internal/parallel"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/subject"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/worker/protocol"
)

// A job is one scenario with one seed.
type job struct {
	protocol.Scenario
	swept bool // a further seed, which gets only the reruns, the restores and the targets
}

// Check runs everything that the options ask for.
func (c *Checker) Check(ctx context.Context) (*result.Report, error) {
	jobs, err := c.jobs()
	if err != nil {
		return nil, err
	}
	c.Progress.Expect(len(jobs))
	f, err := c.FleetFor(ctx, target.Core())
	if err != nil {
		return nil, err
	}
	toolchains, err := c.toolchainPairs(ctx)
	if err != nil {
		return nil, err
	}
	parts, err := parallel.Map(ctx, jobs, func(ctx context.Context, j job) (result.Report, error) {
		return c.checkJob(ctx, j, f, toolchains)
	})
	if err != nil {
		return nil, err
	}

	report := c.NewReport(f)
	report.Warnings = slices.Concat(c.subjectWarnings(), c.orphans(), c.unshared(f), caveats(f))
	for _, part := range parts {
		report.Results = append(report.Results, c.finish(part.Results)...)
		report.Warnings = append(report.Warnings, part.Warnings...)
	}
	c.weigh(report)
	report.Uncompared = c.uncompared(report)
	return report, c.requireComparisons(report)
}

func (c *Checker) orphans() []result.Warning {
	if c.About.Golden == subject.GoldenNone {
		return nil
	}
	return c.Goldens.Orphans(c.Host.Scenarios)
}

func (c *Checker) jobs() ([]job, error) {
	var jobs []job
	count := 0
	for _, sc := range c.Scenarios {
		if c.Seed != nil {
			sc.Seed = *c.Seed
		}
		for further := range c.Seeds + 1 {
			if c.Shard.Count == 0 || count%c.Shard.Count == c.Shard.Index-1 {
				jobs = append(jobs, job{sc, further > 0})
			}
			count++
			sc.Seed++
		}
	}
	if len(jobs) == 0 {
		return nil, fmt.Errorf("shard %d/%d has nothing to do: there are only %d runs to share out", c.Shard.Index, c.Shard.Count, count)
	}
	return jobs, nil
}

func (c *Checker) checkJob(ctx context.Context, j job, f fleet.Fleet, toolchains []toolchainPair) (part result.Report, err error) {
	step, checks := "check "+j.Name, result.HostChecks()
	if j.swept {
		step, checks = fmt.Sprintf("%s, seed %d", step, j.Seed), []result.Check{result.Rerun, result.Rollback, result.Rejoin, result.Reload}
	}
	done := c.Progress.Begin(step)
	host, err := c.onHost(ctx, j.Scenario, checks...)
	if err != nil {
		return part, err
	}
	if !j.swept {
		part.Warnings = host.warnings
	}
	onTargets, err := c.onTargets(ctx, host, f)
	if err != nil {
		return part, err
	}
	part.Results = slices.Concat(host.results, onTargets)
	for _, pair := range toolchains {
		began := time.Now()
		r, err := c.onToolchain(ctx, host, pair)
		if err != nil {
			return part, err
		}
		r.Took = time.Since(began)
		part.Results = append(part.Results, r)
	}
	done()
	return part, nil
}

// Part is the share of [Checker.Check] that one test stands for: a scenario, with a check on the host or else a target.
type Part struct {
	Scenario string
	Check    result.Check
	Target   target.Target
}

// CheckPart runs one part. Parts may come in any order, and those of a scenario share its run on the host.
//
// The report's last result is the part's own. Where the host's run leaves nothing to compare with, the
// failure to blame comes before it, since the other parts may never be run. Each warning is in one part's report.
func (c *Checker) CheckPart(ctx context.Context, part Part) (*result.Report, error) {
	sc, ok := c.Host.Scenario(part.Scenario)
	if !ok {
		return nil, fmt.Errorf("as built for its worker, %s has no scenario %s", c.About.Name, part.Scenario)
	}
	host, err := c.hostRuns.Get(ctx, func() (hostRun, error) { return c.onHost(ctx, sc, result.HostChecks()...) }, sc.Name)
	if err != nil {
		return nil, err
	}
	var (
		f       fleet.Fleet
		results []result.Result
	)
	if part.Check != "" {
		// A crash leaves one result for all the checks.
		at := max(0, slices.IndexFunc(host.results, func(r result.Result) bool { return r.Check == part.Check }))
		results = host.results[at : at+1]
	} else if f, err = c.Fleet(ctx, []target.Target{part.Target}, c.Targets != nil); err != nil {
		return nil, err
	} else if results, err = c.onTargets(ctx, host, f); err != nil {
		return nil, err
	}
	if results[len(results)-1].Reason == result.Blocked {
		if at := slices.IndexFunc(host.results, func(r result.Result) bool { return r.Status == result.Fail }); host.unfit != "" {
			results = slices.Concat(host.results[at:at+1], results)
		}
	}

	report := c.NewReport(f)
	report.Results, report.Warnings = c.finish(results), caveats(f)
	if part.Check == result.Rerun {
		report.Warnings = host.warnings
	}
	if part.Check == result.Rerun && sc.Name == c.Host.Scenarios[0].Name {
		report.Warnings = slices.Concat(c.subjectWarnings(), c.orphans(), report.Warnings)
	}
	c.weigh(report)
	return report, nil
}
