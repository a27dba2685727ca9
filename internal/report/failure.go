// Package report renders results for people and for CI systems. It computes nothing.
package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/sys/printable"
)

// A failure is a result, and every target that failed in just that way.
type failure struct {
	result.Result
	targets []string // as labels
	scale   result.Scale
}

// failures folds a report's failed results so that each finding is told once.
func failures(report *result.Report) []failure {
	return fold(report, func(r result.Result) bool { return r.Status == result.Fail })
}

// warned is failures for the results that only warn.
func warned(report *result.Report) []failure {
	return fold(report, func(r result.Result) bool { return r.Warned })
}

func fold(report *result.Report, wanted func(result.Result) bool) []failure {
	var folded []failure
	for _, r := range report.Results {
		if !wanted(r) || echoesReference(report, r) || explainedElsewhere(report, r) {
			continue
		}
		label := targetLabel(report, r.Target)
		if at := slices.IndexFunc(folded, func(f failure) bool { return sameFinding(f.Result, r) }); at >= 0 {
			folded[at].targets = append(folded[at].targets, label)
		} else {
			folded = append(folded, failure{r, []string{label}, report.Scale()})
		}
	}
	// A desync matters more than a golden that is merely missing.
	slices.SortStableFunc(folded, func(a, b failure) int { return min(len(b.Fields), 1) - min(len(a.Fields), 1) })
	return folded
}

// echoesReference reports whether a target misses its golden only because it misses the host's run.
func echoesReference(report *result.Report, r result.Result) bool {
	return r.Check == result.Golden && r.Against != "" && slices.ContainsFunc(report.Results, func(other result.Result) bool {
		return other.Check == result.Reference && other.Status == result.Fail && other.Scenario == r.Scenario && other.Replay == "" && other.Target == r.Target
	})
}

// explainedElsewhere reports whether the report has the failure of the check that has proven this one's cause.
func explainedElsewhere(report *result.Report, r result.Result) bool {
	return r.ExplainedBy != "" && slices.ContainsFunc(report.Results, func(other result.Result) bool {
		return other.Check == r.ExplainedBy && other.Status == result.Fail && other.Scenario == r.Scenario && other.Seed == r.Seed && other.Replay == r.Replay
	})
}

func sameFinding(a, b result.Result) bool {
	return a.Scenario == b.Scenario && a.Seed == b.Seed && a.Replay == b.Replay && a.Check == b.Check && a.Against == b.Against &&
		a.Message == b.Message && a.Cause == b.Cause && a.Finding == b.Finding && a.Fix == b.Fix &&
		Summary(a.Divergence) == Summary(b.Divergence) &&
		slices.EqualFunc(a.Fields, b.Fields, func(x, y result.Field) bool { return x.Path == y.Path && x.Got == y.Got && x.GotBits == y.GotBits })
}

func targetLabel(report *result.Report, name string) string { return report.Target(name).Label() }

// headline is a failure's first line, after "FAIL".
func (f failure) headline() string {
	line := f.Scenario + " on " + strings.Join(f.targets, ", ")
	switch {
	case f.Check == result.Records:
		line = strings.Join(f.targets, ", ") + ": " + strings.ReplaceAll(string(f.Reason), "-", " ")
	case f.Against != "":
		line += " against " + f.Against
	case f.Check == result.Golden:
		line += " against its golden"
	case f.Check == result.Strict:
		line = cmp.Or(f.Scenario, "all scenarios") + ": a warning, under --strict"
	case f.Peer != "" && f.Check != result.Rerun: // a failure of chance is not the peer's, though its run has met it
		line += fmt.Sprintf(", peer %q", f.Peer)
	case f.Setting != result.Setting{}:
		line += fmt.Sprintf(", %s check (%s)", f.Check, f.Setting)
	case f.Check != result.Run:
		line += fmt.Sprintf(", %s check", f.Check)
	}
	if f.OtherSeed {
		line += fmt.Sprintf(", seed %d", f.Seed)
	}
	if f.Tick != nil {
		line += ": " + summaryOn(f.scale, f.Divergence)
	}
	return line
}

// Summary returns a divergence in a few words: "tick 1, 3 of 600 values differ".
func Summary(d result.Divergence) string { return summaryOn(result.Scale{}, d) }

func summaryOn(scale result.Scale, d result.Divergence) string {
	if d.Tick == nil {
		return ""
	}
	switch at := scale.At(*d.Tick); {
	case d.Differing == 0:
		return at
	case d.ValuesAt != nil:
		return at + "; at " + summaryOn(scale, result.Divergence{Tick: d.ValuesAt, Differing: d.Differing, Values: d.Values})
	case d.Differing == 1:
		return fmt.Sprintf("%s, 1 of %d values differs", at, d.Values)
	default:
		return fmt.Sprintf("%s, %d of %d values differ", at, d.Differing, d.Values)
	}
}

// Fields prints up to most of a divergence's values, indented: path, want, got, distance and bits.
func Fields(w io.Writer, d result.Divergence, most int) {
	var aligned strings.Builder
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	shown := d.Fields[:min(len(d.Fields), most)]
	for _, f := range shown {
		want, got := excerpts(f.Want, f.Got)
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\t%s\n",
			printable.Line(cmp.Or(f.Path, "(state)")), printable.Line(want), printable.Line(got), distance(f), printable.Line(f.WantBits), printable.Line(f.GotBits))
	}
	_ = table.Flush() // into memory
	for line := range strings.Lines(aligned.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n"))
	}
	if more := d.Differing - len(shown); more > 0 {
		fmt.Fprintf(w, "  and %d more\n", more)
	}
}

func distance(f result.Field) string {
	// Floats that are further apart differ at a glance, and a count of up to twenty digits would only hide them.
	const mostULPs = 1_000_000
	var parts []string
	if f.Distance != 0 {
		parts = append(parts, fmt.Sprintf("%.3g apart", f.Distance))
	}
	switch {
	case f.ULPs == nil:
	case *f.ULPs > mostULPs:
		parts = append(parts, ">1e6 ulp")
	default:
		parts = append(parts, fmt.Sprintf("%d ulp", *f.ULPs))
	}
	return strings.Join(parts, ", ")
}

// excerpts shortens two long values to the place where they first differ.
func excerpts(want, got string) (string, string) {
	const width, lead = 48, 12
	a, b := []rune(want), []rune(got)
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	cut := func(text []rune) string {
		if len(text) <= width {
			return string(text)
		}
		from := max(0, same-lead)
		excerpt := string(text[from:min(from+width, len(text))])
		if from > 0 {
			excerpt = "…" + excerpt
		}
		if from+width < len(text) {
			excerpt += "…"
		}
		return excerpt
	}
	return cut(a), cut(b)
}

// details prints what follows a failure's headline.
func (f failure) details(w io.Writer) {
	const mostFields = 8
	Fields(w, f.Divergence, mostFields)
	for _, line := range changeLines(f.Changes) {
		fmt.Fprintln(w, "  "+printable.Line(line))
	}
	if f.Message != "" {
		fmt.Fprintln(w, "  "+strings.ReplaceAll(printable.Lines(f.Message), "\n", "\n  "))
	}
	labelled := func(label, text string) {
		if text != "" {
			fmt.Fprintf(w, "  %-5s  %s\n", label, strings.ReplaceAll(printable.Lines(text), "\n", "\n         "))
		}
	}
	labelled("cause", cmp.Or(f.Finding, string(f.Cause)))
	for _, line := range f.Lines {
		labelled("line", strings.TrimSpace(fmt.Sprintf("%s:%d  %s", line.File, line.Line, strings.TrimSpace(line.Code))))
		labelled("", line.Note)
	}
	if f.End != nil {
		var values strings.Builder
		Fields(&values, *f.End, mostFields)
		labelled("end", strings.TrimSuffix(endSummary(f.scale, *f.End)+"\n"+values.String(), "\n"))
	}
	for _, experiment := range f.Experiments {
		labelled("tried", experiment)
	}
	labelled("fix", f.Fix)
	labelled("file", f.Replay)
	labelled("keep", f.AsScenario)
	if f.Reason == result.Diverged || f.Reason == result.Crashed {
		labelled("again", f.Command)
	}
}

func (f failure) String() string {
	var out strings.Builder
	fmt.Fprintln(&out, "FAIL", printable.Line(f.headline()))
	f.details(&out)
	return out.String()
}

// Failures returns a report's failures as plain text, or "" if there are none.
func Failures(report *result.Report) string {
	var out strings.Builder
	for _, f := range failures(report) {
		out.WriteString(f.String())
	}
	return out.String()
}

// Warnings returns a report's warnings as plain text, each with all that is known of it.
func Warnings(report *result.Report) (texts []string) {
	for _, warning := range report.Warnings {
		if warning.Check == "" {
			texts = append(texts, strings.ReplaceAll(printable.Lines(warning.String()), "\n", "\n     "))
		}
	}
	for _, f := range warned(report) {
		var out strings.Builder
		fmt.Fprintln(&out, printable.Line(f.headline()))
		f.details(&out)
		texts = append(texts, strings.TrimSuffix(out.String(), "\n"))
	}
	return texts
}
