package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"time"

	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/toolchain/gotool"
	"github.com/samebits/samebits/internal/toolchain/pin"
)

// passedOn is the arguments of a command that hands them to another, and so has a help text of its own.
type passedOn struct {
	Args []string `arg:"" optional:""`
}

func (p passedOn) helps(streams command.Streams, help string) bool {
	asked := len(p.Args) > 0 && slices.Contains([]string{"-h", "-help", "--help"}, p.Args[0])
	if asked {
		fmt.Fprint(streams.Out, help)
	}
	return asked
}

type (
	buildCmd struct{ passedOn }
	runCmd   struct{ passedOn }
	testCmd  struct{ passedOn }
	execCmd  struct{ passedOn }
)

const buildHelp = `Usage: samebits build [go build arguments]

Run go build with fused multiply-add and the assembly of package math turned off,
and verify that both took effect. Floats then also convert to integers as on arm64.
Your own -gcflags, -overlay and GOFLAGS are kept.
Set GOOS and GOARCH to cross-compile. For the arguments, see "go help build".

Examples:

    samebits build -o game ./cmd/game
    GOARCH=arm64 samebits build ./cmd/game

GOOS and GOARCH would also make go tool build samebits itself for that platform:
run the path that "go tool -n samebits" prints.
`

const verbHelp = `Usage: samebits %s [go %[1]s arguments]

Run go %[1]s, pinned as samebits build is, and exit as it does. Your own -gcflags,
-overlay and GOFLAGS are kept. For the arguments, see "go help %[1]s".

Example:

    samebits %[1]s %s
`

const execHelp = `Usage: samebits exec -- COMMAND [ARGS]

Run a command so that each go command that it starts is pinned as samebits build is,
and exit as it does. It works through the environment, and can't see what was built:
check that with samebits audit.

Example:

    samebits exec -- gomobile build -target android ./cmd/game
`

func (c *buildCmd) Run(ctx context.Context, streams command.Streams) error {
	if c.helps(streams, buildHelp) {
		return nil
	}
	return pin.Stream(ctx, gotool.Go{}, pin.Everything(), streams.Out, streams.Err, c.Args...)
}

func (c *runCmd) Run(ctx context.Context, streams command.Streams) error {
	return c.goVerb(ctx, streams, "run", "./cmd/game -level 3")
}

func (c *testCmd) Run(ctx context.Context, streams command.Streams) error {
	return c.goVerb(ctx, streams, "test", "./... -run Physics")
}

func (p passedOn) goVerb(ctx context.Context, streams command.Streams, verb, example string) error {
	if p.helps(streams, fmt.Sprintf(verbHelp, verb, example)) {
		return nil
	}
	return pin.Verb(ctx, gotool.Go{}, verb, p.Args, func(g gotool.Go, args []string) error {
		return foreground(ctx, streams, g.Dir, g.Env, cmp.Or(g.Path, "go"), args)
	})
}

func (c *execCmd) Run(ctx context.Context, streams command.Streams) error {
	if c.helps(streams, execHelp) {
		return nil
	}
	words := c.Args
	if len(words) > 0 && words[0] == "--" {
		words = words[1:]
	}
	if len(words) == 0 {
		return errors.New("name the command after --, as in samebits exec -- gomobile build")
	}
	return pin.Environment(ctx, gotool.Go{}, func(env []string) error { return foreground(ctx, streams, "", env, words[0], words[1:]) })
}

// foreground runs a program in our place. It has the terminal, so Ctrl-C reaches it directly, and it gets time to end by itself.
func foreground(ctx context.Context, streams command.Streams, dir string, env []string, name string, args []string) error {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, os.Stdin, streams.Out, streams.Err
	cmd.Env, cmd.Cancel, cmd.WaitDelay = append(cmd.Environ(), env...), nil, 5*time.Second
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() > 0 {
		return command.Exit(exit.ExitCode())
	}
	return err
}
