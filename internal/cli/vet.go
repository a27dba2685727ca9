package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/toolchain/gotool"
	"github.com/samebits/samebits/internal/vet"
)

type vetCmd struct {
	Packages []string `arg:"" optional:"" default:"./..." help:"Packages that hold simulations or scenarios (default: ${default})."`
	Pinned   bool     `help:"The game is built with samebits build, which cures fusion and package math."`
	Enable   []string `placeholder:"RULE" help:"Run these opt-in rules too: float-to-int."`
	Disable  []string `placeholder:"RULE" help:"Leave out these rules. Each finding ends with its rule's name."`
	JSON     bool     `help:"Print the findings as JSON."`
}

func (*vetCmd) Help() string {
	return `Follows Step, State and constructors through all that they call. To silence a line, give a reason on or above it:

    //samebits:ignore only the log reads this

Examples:

    samebits vet ./...
    samebits vet --pinned --enable float-to-int ./scenarios
    go vet -vettool="$(go tool -n samebits)" ./...`
}

func (c *vetCmd) Run(ctx context.Context, streams command.Streams) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	// Nearly all that the analysis allocates lives to its end, so collecting often is wasted work.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	findings, err := vet.Run(ctx, vet.Options{Patterns: c.Packages, Pinned: c.Pinned, Enable: c.Enable, Disable: c.Disable})
	switch {
	case err != nil:
		if settings, envErr := (gotool.Go{}).Settings(ctx); envErr == nil {
			err = cmp.Or(settings.RequireModule(), err)
		}
	case c.JSON:
		err = report.VetJSON(streams.Out, findings)
	case len(findings) == 0:
		fmt.Fprintln(streams.Err, "no findings")
	default:
		report.Vet(streams.Out, findings, dir)
	}
	if err == nil && len(findings) > 0 {
		return command.ErrFailed
	}
	return err
}

// isVetToolCall reports whether the arguments are those that go vet gives its -vettool.
func isVetToolCall(args []string) bool {
	return slices.Equal(args, []string{"-V=full"}) || slices.Equal(args, []string{"-flags"}) ||
		len(args) > 0 && strings.HasSuffix(args[len(args)-1], "vet.cfg") && (len(args) == 1 || strings.HasPrefix(args[0], "-"))
}

func runVetTool() int {
	unitchecker.Main(vet.NewAnalyzer()) // exits
	return 2
}
