// Package cover says how much of a simulation's code a check has played.
//
// Package statements gives a build in which each statement reports that it ran, and vet says which functions
// New and Step can reach. That build is inlined differently from one that ships, so no verdict comes from it.
package cover

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/instrument/statements"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/run/subject"
	"github.com/samebits/samebits/internal/source/vet"
	"github.com/samebits/samebits/internal/sys/parallel"
	"github.com/samebits/samebits/internal/sys/shortpath"
	"github.com/samebits/samebits/internal/sys/wholefile"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
)

// Measure plays each of a checker's matches on the host. If a profile is named, it writes that for go tool cover.
// The subject must be built from source.
func Measure(ctx context.Context, checker *check.Checker, profile string) (_ *result.Coverage, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("--cover: %w", err)
		}
	}()
	if checker.Host.Via != "" {
		return nil, errors.New("it needs a host that runs here without a runner")
	}
	source := checker.Subject.(subject.Source)
	checker.Progress.Expect(1)
	defer checker.Progress.Begin("measure coverage")()
	index := statements.OfSteps(source)
	reached, names, err := play(ctx, checker, index, source.Package().TempPath("reached"))
	if err != nil {
		return nil, err
	}
	options := vet.OptionsFor(source, checker.Pinned)
	functions, err := vet.Functions(ctx, options, names)
	if err != nil {
		return nil, err
	}
	findings, err := vet.Run(ctx, options)
	if err != nil {
		return nil, err
	}

	c, blocks := count(index, reached, functions)
	slices.SortStableFunc(findings, func(a, b vet.Finding) int { return a.Rank - b.Rank })
	for _, f := range findings {
		if slices.ContainsFunc(names, f.Concerns) && !index.Ran(reached, f.File, f.Line) {
			c.Hazards = append(c.Hazards, result.Line{File: shortpath.Of(f.File), Line: f.Line, Note: f.Rule + ": " + f.Message})
		}
	}
	if c.Statements == 0 {
		return nil, errors.New("all that New and Step reach is in the module cache, which is not measured")
	}
	if profile == "" {
		return c, nil
	}
	return c, wholefile.Write(profile, blocks)
}

// play returns the statements that the checker's matches reach, and the names of their scenarios.
func play(ctx context.Context, checker *check.Checker, index *statements.Index, log string) (statements.Reached, []string, error) {
	variant := build.Mode(checker.Pinned)
	variant.Files = index.Files
	w, err := checker.Variant(ctx, checker.Host.Target, variant)
	if err != nil {
		return nil, nil, err
	}
	matches, err := checker.Matches()
	if err != nil {
		return nil, nil, err
	}
	names, err := parallel.Map(ctx, matches, func(ctx context.Context, sc protocol.Scenario) (string, error) {
		_, err := w.Trace(ctx, sc, sc.Ticks, result.Setting{Variable: statements.Variable, Value: log})
		if _, crashed := trace.AsCrash(err); crashed { // which the check has reported
			err = nil
		}
		return sc.Name, err
	})
	if err != nil {
		return nil, nil, err
	}
	reached, err := statements.ReadReached(log)
	return reached, slices.Compact(names), err
}

// count returns how much of some functions was reached, and the same as a profile for go tool cover.
func count(index *statements.Index, reached statements.Reached, functions map[result.Line]string) (*result.Coverage, []byte) {
	c, profile := new(result.Coverage), bytes.NewBufferString("mode: set\n")
	sizes, entered := map[result.Line]int{}, map[result.Line]bool{}
	for number, s := range index.All {
		function := result.Line{File: s.File, Line: s.Function}
		if _, counts := functions[function]; !counts {
			continue
		}
		ran := 0
		if reached[number] {
			ran, entered[function] = 1, true
		}
		c.Statements, c.Ran, sizes[function] = c.Statements+1, c.Ran+ran, sizes[function]+1
		fmt.Fprintf(profile, "%s:%d.%d,%d.%d 1 %d\n", s.File, s.Head[0].Line, s.Head[0].Column, s.Head[1].Line, s.Head[1].Column, ran)
	}
	for _, function := range slices.SortedFunc(maps.Keys(sizes), func(a, b result.Line) int {
		return cmp.Or(sizes[b]-sizes[a], cmp.Compare(a.File, b.File), a.Line-b.Line)
	}) {
		if !entered[function] {
			c.Functions = append(c.Functions, result.Line{File: shortpath.Of(function.File), Line: function.Line, Note: functions[function]})
		}
	}
	return c, profile.Bytes()
}
