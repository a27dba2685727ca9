package explain

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/subject"
	"github.com/samebits/samebits/internal/vet"
)

// fits returns which of vet's findings could be behind a failure, or nil if none could.
func fits(r *result.Result) func(vet.Finding) bool {
	rules := func(names ...string) func(vet.Finding) bool {
		return func(f vet.Finding) bool { return slices.Contains(names, f.Rule) }
	}
	switch r.Cause {
	case result.CauseWordSize, result.CauseByteOrder:
		return rules("raw-memory")
	case result.CauseUnknown:
		return rules("raw-memory", "clock", "environment", "cpu-count", "unstable-sort")
	case result.CauseEnvironment:
		switch r.Setting.Variable {
		case result.TimeZone:
			return rules("time-zone", "environment")
		case result.Processors:
			return rules("cpu-count", "goroutine-order")
		}
		fallthrough
	case result.CauseUnrepeatable, result.CauseProcessState, result.CauseSnapshot:
		return func(f vet.Finding) bool { return f.Cause == r.Cause }
	}
	return nil
}

// addSuspects adds the lines that vet finds in what the scenario reaches. They are likely, not proven.
func (e *explainer) addSuspects(ctx context.Context, r *result.Result) error {
	const mostLines = 5
	fit := fits(r)
	if fit == nil {
		return nil
	}
	findings, err := e.vetted.Get(ctx, func() ([]vet.Finding, error) {
		// Pinned spares vet the compiling of float code, which the experiments have covered.
		return vet.Run(ctx, vet.Options{Go: e.Package.Go, Patterns: []string{e.Package.ImportPath}, Pinned: true,
			Program: e.About.Entry == subject.Main, Tests: e.About.Entry == subject.Tests})
	})
	if errors.Is(err, vet.ErrNoSimulation) { // as for an example, which is no root of vet's
		return nil
	} else if err != nil {
		return fmt.Errorf("vet: %w", err)
	}
	findings = slices.DeleteFunc(slices.Clone(findings), func(f vet.Finding) bool { return !fit(f) || !f.Concerns(r.Scenario) })
	for _, f := range findings[:min(len(findings), mostLines)] {
		addLine(r, f.File, f.Line, "likely, says vet: "+f.Message)
	}
	if more := len(findings) - mostLines; more > 0 {
		tried(r, "vet: it has %d more such lines", more)
	}
	if r.Cause == result.CauseUnknown {
		r.Source = "" // a line without a cause is only a lead
	}
	return nil
}
