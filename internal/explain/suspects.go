package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/result"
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
		if strings.HasPrefix(r.Setting, "TZ=") {
			return rules("time-zone", "environment")
		} else if strings.HasPrefix(r.Setting, "GOMAXPROCS=") {
			return rules("cpu-count", "goroutine-order")
		}
		fallthrough
	case result.CauseUnrepeatable, result.CauseProcessState, result.CauseSnapshot:
		return func(f vet.Finding) bool { return f.Cause == r.Cause }
	}
	return nil
}

// addSuspects adds the lines that vet finds in what the scenario reaches. They are likely, not proven.
func (l *lab) addSuspects(ctx context.Context, r *result.Result) error {
	const mostLines = 5
	fit := fits(r)
	if fit == nil {
		return nil
	}
	findings, err := l.vetted.Get(func() ([]vet.Finding, error) {
		// Pinned spares vet the compiling of float code, which the experiments have covered.
		return vet.Run(ctx, vet.Options{Go: l.Package.Go, Patterns: []string{l.Package.ImportPath}, Pinned: true})
	})
	if err != nil {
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
