// Package fix rewrites float code so that a plain go build of it gives the same bits on every target.
//
// Vet finds the code that the simulations reach and works out the edits. Package setup copies the dependencies that
// are to be edited, and makes all the writes one change, which is undone unless the result compiles. The proof, by
// vet and by a check, is the caller's next step: a rewrite that falls short is still worth keeping.
package fix

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/source/setup"
	"github.com/samebits/samebits/internal/source/vet"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

// Options says what to rewrite.
type Options struct {
	Dir      string // where the patterns apply
	Patterns []string
	All      bool     // start from every function of the packages, and not from their simulations
	Modules  []string // dependencies to copy and rewrite too
	Exclude  []string // patterns for the packages and files that stay as they are
	DryRun   bool
}

// Vet returns the options that make vet look at the same code.
func (o Options) Vet() vet.Options {
	return vet.Options{Go: gotool.Go{Dir: o.Dir}, Patterns: o.Patterns, Library: o.All, Exclude: o.Exclude}
}

// Run makes the changes. If it fails, every file is as it was.
func Run(ctx context.Context, options Options) (*result.Fix, error) {
	done := new(result.Fix)
	err := setup.Transact(ctx, options.Dir, func(change *setup.Change) error {
		copies, err := change.Copies()
		if err != nil {
			return err
		}
		for _, module := range slices.Compact(slices.Sorted(slices.Values(options.Modules))) {
			var made *result.ModuleCopy
			if options.DryRun {
				_, err = change.Require(module)
			} else if made, err = change.Copy(ctx, module); made != nil {
				done.Copies = append(done.Copies, *made)
			}
			if err != nil {
				return err
			}
		}
		source := options.Vet()
		source.Go = change.Unvendored(options.Dir)
		plan, err := vet.Rewrite(ctx, source, slices.Concat(copies, options.Modules))
		if errors.Is(err, vet.ErrNoSimulation) {
			return fmt.Errorf("%w in %s: name the package that has your Scenarios, or pass --all for a library or a program",
				err, strings.Join(options.Patterns, " "))
		} else if err != nil {
			return err
		}
		done.Rewrite = *plan
		if options.DryRun || len(plan.Files)+len(done.Copies) == 0 {
			return nil
		}
		if err := write(ctx, change, options, plan); err != nil || len(plan.Left) == 0 {
			return err
		}
		// The changes have moved the lines that are left.
		again, err := vet.Rewrite(ctx, source, slices.Concat(copies, options.Modules))
		if err == nil {
			done.Left = again.Left
		}
		return err
	})
	return done, err
}

func write(ctx context.Context, change *setup.Change, options Options, plan *result.Rewrite) error {
	var changed []string
	for _, file := range plan.Files {
		if file.CallsIEEE {
			if err := setup.RequireLibrary(file.Path); err != nil {
				return err
			}
		}
		changed = append(changed, file.Package)
	}
	packages := slices.Concat(options.Patterns, changed)
	if err := change.WillImport(ctx); err != nil {
		return err
	}
	before, err := compile(ctx, change.Unvendored(options.Dir), plan.Builds, packages)
	if err != nil {
		return err
	}
	if err := change.Rewrite(plan.Files); err != nil {
		return err
	}
	if err := change.Revendor(ctx); err != nil {
		return err
	}
	after, err := compile(ctx, options.Vet().Go, plan.Builds, packages)
	if err != nil {
		return err
	}
	if err := newlyBroken(before[0], after[0], changed); err != nil {
		return fmt.Errorf("the code would not compile after the changes:\n%w", err)
	}
	for i := 1; i < len(plan.Builds); i++ {
		if err := newlyBroken(before[i], after[i], nil); err != nil {
			return fmt.Errorf("the code would not compile after the changes, with %s:\n%w", strings.Join(plan.Builds[i], " "), err)
		}
	}
	return nil
}
