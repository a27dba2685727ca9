package report

import (
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/sys/printable"
)

// GitHub annotates failures, on their guilty lines if those are known, and adds to the job's summary.
// Outside GitHub Actions it does nothing.
func GitHub(log io.Writer, report *result.Report) error {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	// The runner's own "Process completed with exit code 1" is an error of the step too.
	annotate(log, "error", failureAnnotations(report, os.Getenv("GITHUB_WORKSPACE")), mostAnnotations-1)
	var warnings []annotation
	for _, warning := range report.Warnings {
		line := printable.Line(warning.String())
		warnings = append(warnings, annotation{title: "samebits", text: line, brief: line})
	}
	annotate(log, "warning", warnings, mostAnnotations)
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return nil
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return err
	}
	_, err = io.WriteString(file, jobSummary(report))
	return errors.Join(err, file.Close())
}

var (
	commandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// mostAnnotations is how many errors GitHub keeps of one step, and how many warnings. It drops the rest in silence.
const mostAnnotations = 10

type annotation struct {
	place, title, text string
	brief              string // one line, for where there is no room for the text
}

// annotate writes at most so many annotations. If there are more, the last sums up the rest.
func annotate(log io.Writer, level string, all []annotation, most int) {
	if len(all) > most {
		const mostListed = 20
		rest := all[most-1:]
		lines := []string{fmt.Sprintf("%d more, which the log has in full:", len(rest))}
		for _, a := range rest[:min(len(rest), mostListed)] {
			lines = append(lines, a.brief)
		}
		if len(rest) > mostListed {
			lines = append(lines, "…")
		}
		all = append(slices.Clone(all[:most-1]), annotation{title: fmt.Sprintf("samebits: %d more", len(rest)), text: strings.Join(lines, "\n")})
	}
	for _, a := range all {
		fmt.Fprintf(log, "::%s %stitle=%s::%s\n", level, a.place, commandProperty.Replace(a.title), commandData.Replace(a.text))
	}
}

// failureAnnotations puts first what is worth most: desyncs and crashes before goldens that need care,
// then each scenario's first failure before its others, then those that point at a line.
func failureAnnotations(report *result.Report, workspace string) []annotation {
	type ranked struct {
		annotation
		rank [3]int
	}
	var all []ranked
	seen := map[string]int{}
	for _, f := range failures(report) {
		a := annotation{placeOf(f, workspace), "samebits: " + printable.Line(f.Scenario), strings.TrimSpace(f.String()), printable.Line(f.headline())}
		rank := [3]int{1, seen[f.Scenario], 1}
		seen[f.Scenario]++
		if f.Reason == result.Diverged || f.Reason == result.Crashed {
			rank[0] = 0
		}
		if a.place != "" {
			rank[2] = 0
		}
		all = append(all, ranked{a, rank})
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return slices.Compare(a.rank[:], b.rank[:]) })
	annotations := make([]annotation, len(all))
	for i, r := range all {
		annotations[i] = r.annotation
	}
	return annotations
}

// placeOf returns the properties for the first of a failure's lines that is in the repository: GitHub can point at no other.
func placeOf(f failure, workspace string) string {
	for _, line := range f.Lines {
		absolute, _ := filepath.Abs(line.File) // if it fails, so does Rel
		if file, err := filepath.Rel(workspace, absolute); err == nil && filepath.IsLocal(file) {
			return fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(filepath.ToSlash(file)), line.Line)
		}
	}
	return ""
}

// jobSummary is one block of HTML, within which Markdown gives no character a meaning.
func jobSummary(report *result.Report) string {
	// Far below GitHub's limit of 1 MiB a step.
	const mostText = 100_000
	var text strings.Builder
	Text(&text, report) // a runner is no terminal, so this has no colour
	return fmt.Sprintf("### samebits: %s\n\n<pre>\n%s</pre>\n\n", html.EscapeString(tally(report)), html.EscapeString(fmt.Sprintf("%.*s", mostText, text.String())))
}
