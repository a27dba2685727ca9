package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/source/vet"
	"github.com/samebits/samebits/internal/source/vet/rule"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

type vetCmd struct {
	Packages []string `arg:"" optional:"" help:"Packages that hold simulations or scenarios (default ./...), or with --program or --test, any packages (default .)."`
	Pinned   bool     `help:"The game is built with samebits build, which cures fusion, package math and conversions to integers."`
	Enable   []string `placeholder:"RULE" help:"Run these opt-in rules too: float, float-to-int, integer-assembly."`
	Disable  []string `placeholder:"RULE" help:"Leave out these rules. Each finding ends with its rule's name."`
	JSON     bool     `help:"Print the findings as JSON."`

	Program bool    `xor:"subject" group:"Without scenarios" help:"Start from main, and report what can change standard output or the exit code."`
	Test    *string `xor:"subject" group:"Without scenarios" placeholder:"REGEXP" help:"Start from the Test functions that match, and report what can change their verdicts."`

	Exclude        []string `placeholder:"PATTERN" help:"Leave out the lines in these packages or files, such as ./tools/... or *_gen.go."`
	Baseline       string   `placeholder:"FILE" help:"Leave out the findings that this file lists."`
	UpdateBaseline bool     `help:"Write all of today's findings to the --baseline file."`
	Doc            string   `placeholder:"RULE" help:"Describe a rule, with an example, and check nothing."`
}

func (*vetCmd) Help() string {
	return `Follows Step, State and constructors through all that they call. To silence a line, give a reason on or above it:

    //samebits:ignore only the log reads this

To silence lines of a dependency, name them anywhere in your simulation's code:

    //samebits:ignore-in example.com/engine/world.go:6,9 we never turn that mode on

Examples:

    samebits vet ./...
    samebits vet --pinned --enable float-to-int ./scenarios
    samebits vet ./cmd/headless --program
    samebits vet --baseline vet.baseline --update-baseline
    samebits vet --doc map-order
    go vet -vettool="$(go tool -n samebits)" ./...`
}

func (c *vetCmd) Run(ctx context.Context, streams command.Streams) error {
	if c.Doc != "" {
		return printRuleDoc(streams.Out, c.Doc)
	}
	if c.UpdateBaseline && c.Baseline == "" {
		return errors.New("--update-baseline needs --baseline FILE")
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	outcome, err := vet.Check(ctx, c.options())
	if err != nil {
		if settings, envErr := (gotool.Go{}).Settings(ctx); envErr == nil {
			err = cmp.Or(settings.RequireModule(), err)
		}
		return err
	}
	if c.JSON {
		err = report.VetJSON(streams.Out, outcome)
	} else {
		report.Vet(streams.Out, outcome.Findings, dir)
	}
	if !c.JSON || c.UpdateBaseline {
		report.VetTotals(streams.Err, outcome)
	}
	if err == nil && len(outcome.Findings) > 0 {
		return command.ErrFailed
	}
	return err
}

func (c *vetCmd) options() vet.Options {
	options := vet.Options{
		Patterns: c.Packages, Program: c.Program, Pinned: c.Pinned, Enable: c.Enable, Disable: c.Disable,
		Exclude: c.Exclude, Baseline: c.Baseline, UpdateBaseline: c.UpdateBaseline,
	}
	if c.Test != nil {
		options.Tests, options.TestPattern = true, *c.Test
	}
	switch {
	case len(c.Packages) > 0:
	case options.Program || options.Tests:
		options.Patterns = []string{"."}
	default:
		options.Patterns = []string{"./..."}
	}
	return options
}

func printRuleDoc(w io.Writer, name string) error {
	named, err := rule.Named(name)
	if err != nil {
		return err
	}
	doc, err := named.Doc()
	if err == nil {
		_, err = io.WriteString(w, doc)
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
