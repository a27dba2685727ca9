// Package cli is the samebits command line. Each command has a file, which turns flags into calls
// of the engine.
package cli

import (
	"io"

	"github.com/alecthomas/kong"

	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/run/launch/wasmhost"
	"github.com/samebits/samebits/internal/source/convert"
	"github.com/samebits/samebits/internal/toolchain/pin"
)

const description = `Prove that a simulation gives the same bits on every platform, and find out why when it doesn't.

Examples:

	samebits explain ./physics --test .
	samebits check ./cmd/headless --program -- match.replay
	samebits update ./scenarios
	samebits check ./scenarios --targets amd64,arm64
	samebits explain ./scenarios

Exit codes: 0 all agreed, 1 a divergence or a finding, 2 could not run.`

type grammar struct {
	command.Version

	Init        initCmd        `cmd:"" help:"Add samebits and a first scenario to a module."`
	Check       checkCmd       `cmd:"" help:"Run each scenario on each target, against its golden and the other targets."`
	Update      updateCmd      `cmd:"" help:"Regenerate the goldens."`
	Explain     explainCmd     `cmd:"" help:"Check, then find the cause, line and fix of each failure."`
	Merge       mergeCmd       `cmd:"" help:"Give one verdict on the records of many machines."`
	Fuzz        fuzzCmd        `cmd:"" help:"Search for inputs that desync or crash a scenario, and shrink them."`
	Targets     targetsCmd     `cmd:"" help:"List the targets and how this machine runs each."`
	Fix         fixCmd         `cmd:"" help:"Rewrite float code so that a plain go build gives the same bits on every target."`
	Build       buildCmd       `cmd:"" passthrough:"" help:"Run go build so that float code gives the same bits on every target."`
	Run         runCmd         `cmd:"" passthrough:"" help:"Run go run, pinned as build is."`
	Test        testCmd        `cmd:"" passthrough:"" help:"Run go test, pinned as build is."`
	Exec        execCmd        `cmd:"" passthrough:"" help:"Pin the go commands that another tool runs."`
	Audit       auditCmd       `cmd:"" help:"List the fused instructions and math assembly in a binary."`
	Replay      replayCmd      `cmd:"" help:"Record and verify replays."`
	Diff        diffCmd        `cmd:"" help:"Compare two snapshots, replays, desync reports, bundles or goldens."`
	Fingerprint fingerprintCmd `cmd:"" help:"Print how a bridged game's runtime computes with floats."`
	Vet         vetCmd         `cmd:"" help:"Find nondeterministic lines without running anything."`
}

// With this as its first argument, samebits is the -toolexec of a pinned build.
const compilerWrapperFlag = "-samebits.toolexec"

// Main runs samebits and returns its exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	switch {
	case len(args) > 0 && args[0] == wasmHostFlag:
		return wasmhost.Main(args[1:])
	case len(args) > 0 && args[0] == compilerWrapperFlag:
		return convert.Main(args[1:])
	case isVetToolCall(args):
		return runVetTool()
	}
	pin.WrapWithSelf(compilerWrapperFlag)
	args, tail := cutProgramArgs(args)
	return command.Program[grammar]{
		Name:        "samebits",
		Description: description,
		Options:     []kong.Option{kong.Bind(tail)},
	}.Main(args, stdout, stderr)
}
