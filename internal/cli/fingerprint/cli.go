// Package fingerprint is the fingerprint command line. It prints this machine's float fingerprint,
// and judges two machines: from saved files with compare, or over TCP with serve and dial.
//
// All the judging is in floatprobe and its handshake, so the command gives the verdict that a game
// would. Here a verdict is only printed and turned into an exit code. A rejection is a verdict, and
// exits with 1; a failure to reach one, such as a timeout, exits with 2. A peer's hello can hold any
// text, so all of it goes through package printable.
package fingerprint

import (
	"encoding/json"
	"io"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/cli/command"
)

const description = `Show how this machine computes with floats, and judge whether two machines can play one lockstep game.

Examples:

	fingerprint
	fingerprint --json > mine.json
	fingerprint compare mine.json theirs.json --profile ieee
	fingerprint serve :7777
	fingerprint dial localhost:7777

Exit codes: 0 admitted, 1 rejected, 2 could not run.`

type grammar struct {
	command.Version

	Print   printCmd   `cmd:"" default:"withargs" help:"Print this machine's fingerprint, or with --json save it. The default."`
	Compare compareCmd `cmd:"" help:"Judge two fingerprints that were saved with --json."`
	Serve   serveCmd   `cmd:"" help:"Listen on a TCP address and judge each peer that dials it."`
	Dial    dialCmd    `cmd:"" help:"Shake hands with a server and print the verdict."`
}

// Main runs fingerprint and returns its exit code.
func Main(args []string, stdout, stderr io.Writer) int {
	return command.Program[grammar]{Name: "fingerprint", Description: description}.Main(args, stdout, stderr)
}

type profileFlag struct {
	Profile floatprobe.Profile `default:"native" placeholder:"NAME" help:"What the simulation uses: native (any float code, the default), ieee (rounded + - * / and Sqrt) or fixed (no floats)."`
}

type printCmd struct {
	JSON bool `help:"Print JSON, with the digest of every family."`
}

func (printCmd) Help() string { return "Example:\n\n\tfingerprint print --json > mine.json" }

func (c printCmd) Run(streams command.Streams) error {
	fingerprint := floatprobe.Take()
	if !c.JSON {
		_, err := io.WriteString(streams.Out, fingerprint.Describe())
		return err
	}
	encoder := json.NewEncoder(streams.Out)
	encoder.SetIndent("", "  ")
	return encoder.Encode(fingerprint)
}
