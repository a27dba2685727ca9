package explain

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/toolchain/bisect"
)

// searchLines returns the lines at which fusion changes the result. Where bisecting would take many builds, it spends one
// on a guess. It tries the lines that were guilty of earlier failures first.
func (c *comparison) searchLines(ctx context.Context, fused fusedLines, changes func([]bisect.Line) (bool, error)) ([]bisect.Line, error) {
	const mostSuspects = 2
	lines, search := fused.Lines(), bisect.Search[bisect.Line]
	if len(lines) > fewLines {
		c.watchSums(ctx, c.pkg.OwnImports())
	}
	if likely := linesOf(c.sums, lines); likely != nil {
		c.tried("watching the sums: fusion would change those at %d of the %d fused lines", len(likely), len(lines))
		search, lines = bisect.SearchRanked, append(likely, fused.except(likely)...)
	}
	for _, suspect := range c.guiltyLines[max(0, len(c.guiltyLines)-mostSuspects):] {
		if i := slices.IndexFunc(lines, suspect.Is); i >= 0 {
			changed, err := changes(lines[i : i+1])
			if changed || err != nil {
				return lines[i : i+1], err
			}
		}
	}
	found, err := search(lines, func(chosen []bisect.Line) (bool, error) {
		c.Progress.Detail("bisecting: %d of %d fused lines", len(chosen), len(lines))
		return changes(chosen)
	})
	c.guiltyLines = append(c.guiltyLines, found...)
	return found, err
}

// amongOthers ends a finding with the number of lines that were suspects, if there were others. A line that is inlined
// counts once for each call, as it does in the search.
func amongOthers(guilty, all []bisect.Line) string {
	switch len(guilty) {
	case len(all):
		return ""
	case 1:
		return fmt.Sprintf(" (one of %d fused lines)", len(all))
	}
	return fmt.Sprintf(" (the first of %d that are needed together, of %d fused lines)", len(guilty), len(all))
}

// addStack adds a chain of inlined calls, starting with the line to edit: the operation's own if it
// is whole there, and otherwise the call that brings its parts together. That line is never in package math.
func (q *inquiry) addStack(stack []bisect.Position, isWhole bool) {
	at := len(stack) - 1
	if at > 0 && !isWhole {
		at--
	}
	for at > 0 && (strings.HasPrefix(stack[at].File, "$GOROOT") || strings.Contains(filepath.ToSlash(stack[at].File), "/src/math/")) {
		at--
	}
	q.addLine(stack[at].File, stack[at].Line, "")
	for _, inner := range stack[at+1:] {
		q.addLine(inner.File, inner.Line, "is inlined there")
	}
	for _, outer := range slices.Backward(stack[:at]) {
		q.addLine(outer.File, outer.Line, "is its caller")
	}
}
