package cli

import (
	"context"
	"os"

	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/launch"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

type targetsCmd struct{}

func (targetsCmd) Help() string { return "Example:\n\n\tsamebits targets" }

func (targetsCmd) Run(ctx context.Context, streams command.Streams) error {
	settings, err := gotool.Go{}.Settings(ctx)
	if err != nil {
		return err
	}
	machine := thisMachine(settings)
	var targets []report.TargetRow
	for _, t := range target.All() {
		plan := machine.Plan(t)
		targets = append(targets, report.TargetRow{Target: result.Target{Name: t.Name, Runner: string(plan.Runner), Emulated: plan.Emulated, Missing: plan.Missing}, Core: t.Core})
	}
	return report.Targets(streams.Out, targets)
}

// With this as its first argument, samebits is a host for a wasip1 binary and nothing else.
const wasmHostFlag = "-samebits.wasmhost"

func thisMachine(settings gotool.Settings) launch.Machine {
	return launch.Detect(settings.GOHOSTOS, settings.GOHOSTARCH, func(context.Context) ([]string, error) {
		self, err := os.Executable()
		return []string{self, wasmHostFlag}, err
	})
}
