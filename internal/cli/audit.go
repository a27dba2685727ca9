package cli

import (
	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/toolchain/audit"
)

type auditCmd struct {
	Binary string `arg:"" help:"A Go binary for amd64 or arm64: ELF, Mach-O or PE."`
	All    bool   `help:"List every fused line, not the first few of each package."`
}

func (*auditCmd) Help() string { return "Example:\n\n\tsamebits audit game.exe" }

func (c *auditCmd) Run(streams command.Streams) error {
	reports, err := audit.File(c.Binary)
	for _, report := range reports {
		report.Print(streams.Out, c.Binary, c.All)
		if !report.Clean() {
			err = command.ErrFailed
		}
	}
	return err
}
