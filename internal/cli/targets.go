package cli

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/samebits/samebits/internal/cli/command"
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
	host := target.Detect(settings.GOHOSTOS, settings.GOHOSTARCH)
	table := tabwriter.NewWriter(streams.Out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "TARGET\tSET\tRUNS")
	for _, t := range target.All() {
		set, plan := "all", host.Plan(t)
		if t.Core {
			set = "core"
		}
		runs := map[target.Runner]string{target.Native: "natively", target.Wazero: "in wazero", target.Qemu: "under qemu, emulated"}[plan.Runner]
		if plan.Runner == "" {
			runs = "skipped: " + plan.Missing
		}
		fmt.Fprintf(table, "%s\t%s\t%s\n", t.Name, set, runs)
	}
	return table.Flush()
}
