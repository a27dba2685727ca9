package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/toolchain/gotool"
	"github.com/samebits/samebits/internal/toolchain/pin"
)

type buildCmd struct {
	Args []string `arg:"" optional:"" help:"Flags and packages, as for go build."`
}

const buildHelp = `Usage: samebits build [go build arguments]

Run go build with fused multiply-add and the assembly of package math turned off,
and verify that both took effect. Your own -gcflags, -overlay and GOFLAGS are kept.
Set GOOS and GOARCH to cross-compile. For the arguments, see "go help build".

Examples:

    samebits build -o game ./cmd/game
    GOARCH=arm64 samebits build ./cmd/game

GOOS and GOARCH would also make go tool build samebits itself for that platform:
run the path that "go tool -n samebits" prints.
`

func (c *buildCmd) Run(ctx context.Context, streams command.Streams) error {
	if len(c.Args) > 0 && slices.Contains([]string{"-h", "-help", "--help"}, c.Args[0]) {
		fmt.Fprint(streams.Out, buildHelp)
		return nil
	}
	return pin.Stream(ctx, gotool.Go{}, pin.Switches{NoFusion: true, PureMath: true}, streams.Out, streams.Err, c.Args...)
}
