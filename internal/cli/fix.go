package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/term"

	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/engine/fix"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/source/vet"
)

type fixCmd struct {
	Packages []string `arg:"" optional:"" default:"./..." help:"Packages that hold simulations or scenarios (default: ${default})."`
	Module   []string `placeholder:"PATH" help:"Rewrite this dependency too, in a copy under third_party. Repeat it for more."`
	Exclude  []string `placeholder:"PATTERN" help:"Leave these packages and files as they are, since you know that they can't affect play. The patterns are those of vet."`
	All      bool     `help:"Start from every function of the packages, for a library or a program."`
	Diff     bool     `help:"Only print the changes, as a patch. The exit code is 1 if they are more than a Profile, or if something is LEFT."`

	Targets targetList    `placeholder:"LIST" help:"Targets to compare afterwards, as for check."`
	Timeout time.Duration `default:"30s" help:"How long one tick may take then, as for check."`
	runnerFlag
}

func (*fixCmd) Help() string {
	return `Rounds each product that may be fused, and calls package ieee for package math, for complex products and for
conversions to integers. It changes only the code that a simulation reaches and that may affect its state, and then
proves the result. If nothing is LEFT, it sets the Profile of each scenario that has none.

Examples:

	samebits fix --diff
	samebits fix ./scenarios --module github.com/ByteArena/box2d
	samebits fix --all ./physics`
}

func (c *fixCmd) Run(ctx context.Context, streams command.Streams) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	options := fix.Options{Dir: dir, Patterns: c.Packages, All: c.All, Modules: c.Module, Exclude: c.Exclude, DryRun: c.Diff}
	done, err := fix.Run(ctx, options)
	if err != nil {
		return err
	}
	if c.Diff {
		out, isFile := streams.Out.(*os.File)
		report.FixDiff(streams.Out, done.Rewrite, isFile && term.IsTerminal(int(out.Fd())))
		report.Unfixed(streams.Err, done.Rewrite, nil)
		if done.ChangesResults() || done.LeavesAny() {
			return command.ErrFailed
		}
		return nil
	}
	report.Fix(streams.Out, done)
	updates, err := c.prove(ctx, streams, options, done.Rewrite)
	if done.ChangesResults() {
		report.ResultsChanged(streams.Out, updates)
	}
	if err != nil && !errors.Is(err, command.ErrFailed) {
		return fmt.Errorf("the changes are kept, but could not be proved: %w", err)
	}
	return err
}

// prove asks vet what is left, compares the targets, and compares the new code with the old. It returns the commands that update the goldens.
func (c *fixCmd) prove(ctx context.Context, streams command.Streams, options fix.Options, plan result.Rewrite) (updates []string, err error) {
	left, err := vet.Unportable(ctx, options.Vet())
	report.Unfixed(streams.Out, plan, left.Findings)
	if err != nil {
		return nil, err
	}
	report.Unportable(streams.Out, plan, left, options.Dir)
	failed := len(left.Findings) > 0 || plan.LeavesAny()
	if len(plan.Scenarios) == 0 {
		fmt.Fprintln(streams.Out, "The targets were not compared, since no package that was named has Scenarios: run samebits check with --test or --program.")
	}
	for _, pkg := range plan.Scenarios {
		flags := selection{subjectFlags: subjectFlags{Package: pkg}, Targets: c.Targets, playFlags: playFlags{Timeout: c.Timeout, runnerFlag: c.runnerFlag}}
		err := flags.withChecker(ctx, streams, check.Options{Portable: true}, func(checker *check.Checker) error {
			checked, err := checker.Check(ctx)
			checker.Progress.Clear()
			if err != nil {
				return err
			}
			r := checked.Display()
			fmt.Fprintln(streams.Out)
			updates, failed = append(updates, checker.Commands.Update()), failed || r.Failed()
			report.Text(streams.Out, r)
			if !plan.ChangesResults() {
				return nil
			}
			drifts, err := fix.CompareWithOld(ctx, checker.Builder, plan.Files)
			checker.Progress.Clear()
			if err != nil {
				return err
			}
			fmt.Fprintln(streams.Out)
			report.Drifts(streams.Out, drifts)
			failed = failed || slices.ContainsFunc(drifts, result.Drift.Failed)
			return nil
		})
		if err != nil {
			return updates, err
		}
	}
	if failed {
		return updates, command.ErrFailed
	}
	return updates, nil
}
