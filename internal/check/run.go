package check

import (
	"context"
	"fmt"
	"slices"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/worker"
)

// A job is one scenario with one seed.
type job struct {
	worker.Scenario
	swept bool // a further seed, which is only compared across targets
}

// Check runs everything that the options ask for.
func (c *Checker) Check(ctx context.Context) (*result.Report, error) {
	jobs, err := c.jobs()
	if err != nil {
		return nil, err
	}
	c.Progress.Expect(len(jobs))
	fleet, err := c.Fleet(ctx, c.TargetsOrCore())
	if err != nil {
		return nil, err
	}
	toolchains, err := c.toolchainPairs(ctx)
	if err != nil {
		return nil, err
	}
	parts, err := Parallel(ctx, jobs, func(ctx context.Context, j job) (result.Report, error) {
		return c.checkJob(ctx, j, fleet, toolchains)
	})
	if err != nil {
		return nil, err
	}

	report := c.NewReport(fleet)
	for _, part := range parts {
		report.Results = append(report.Results, part.Results...)
		report.Warnings = append(report.Warnings, part.Warnings...)
	}
	return report, nil
}

// NewReport returns a report with no results yet.
func (c *Checker) NewReport(fleet Fleet) *result.Report {
	if !slices.Contains(fleet.Workers, c.Host) {
		fleet.Workers = slices.Insert(slices.Clone(fleet.Workers), 0, c.Host)
	}
	return &result.Report{Version: result.Version, Package: c.Package.Pattern, Pinned: c.Pinned,
		Targets: fleet.Describe(), Results: []result.Result{}}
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

func (c *Checker) checkJob(ctx context.Context, j job, fleet Fleet, toolchains []toolchainPair) (part result.Report, err error) {
	step := "check " + j.Name
	if j.swept {
		step += fmt.Sprintf(", seed %d", j.Seed)
	}
	done := c.Progress.Begin(step)

	checks := result.HostChecks()
	if j.swept {
		checks = []result.Check{result.Rerun}
	}
	host, err := c.OnHost(ctx, j.Scenario, checks...)
	if err != nil {
		return part, err
	}
	if !j.swept {
		part.Warnings = host.Warnings
	}
	onTargets, err := c.OnTargets(ctx, host, fleet)
	if err != nil {
		return part, err
	}
	part.Results = slices.Concat(host.Results, onTargets)
	for _, pair := range toolchains {
		r, err := c.onToolchain(ctx, host, pair)
		if err != nil {
			return part, err
		}
		part.Results = append(part.Results, c.finish(r)...)
	}
	done()
	return part, nil
}

// finish gives each failure the command that reproduces it.
func (c *Checker) finish(results ...result.Result) []result.Result {
	for i, r := range results {
		if r.Status == result.Fail {
			results[i].Command = c.reproduce(r)
		}
	}
	return results
}
