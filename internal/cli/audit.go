package cli

import (
	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/toolchain/audit"
)

type auditCmd struct {
	Binary string `arg:"" help:"A Go binary for amd64 or arm64 (ELF, Mach-O or PE), or for wasm."`
	All    bool   `help:"List every fused line and assembly function, not the first few of each package."`
}

func (*auditCmd) Help() string { return "Example:\n\n\tsamebits audit game.exe" }

func (c *auditCmd) Run(streams command.Streams) error {
	audits, err := audit.File(c.Binary)
	for _, found := range audits {
		report.Audit(streams.Out, found, c.Binary, c.All)
		if !found.Clean() {
			err = command.ErrFailed
		}
	}
	return err
}
