package check

import (
	"context"

	"github.com/samebits/samebits/internal/fleet"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/worker/protocol"
)

// CheckRecording puts a scenario that has a recording through the host's checks, and compares a fleet
// with the host on it. No golden applies. The failures have no command, since that would play the script.
func (c *Checker) CheckRecording(ctx context.Context, sc protocol.Scenario, f fleet.Fleet) (*result.Report, error) {
	c.Progress.Expect(1)
	part, err := c.checkJob(ctx, job{Scenario: sc}, f, nil)
	report := c.NewReport(f)
	report.Results, report.Warnings = append(report.Results, part.Results...), caveats(f)
	c.weigh(report)
	return report, err
}
