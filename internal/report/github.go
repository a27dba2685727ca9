package report

import (
	"errors"
	"fmt"
	"html"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/samebits/samebits/internal/printable"
	"github.com/samebits/samebits/internal/result"
)

// GitHub annotates each failure, on its guilty line if that is known, and adds to the job's summary.
// Outside GitHub Actions it does nothing.
func GitHub(log io.Writer, report *result.Report) error {
	if os.Getenv("GITHUB_ACTIONS") != "true" {
		return nil
	}
	for _, f := range failures(report) {
		fmt.Fprintln(log, annotation(f, os.Getenv("GITHUB_WORKSPACE")))
	}
	for _, warning := range report.Warnings {
		fmt.Fprintln(log, "::warning title=samebits::"+commandData.Replace(printable.Line(warning.String())))
	}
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

func annotation(f failure, workspace string) string {
	place := ""
	// GitHub can only point at the repository's own files.
	for _, line := range f.Lines {
		absolute, _ := filepath.Abs(line.File) // if it fails, so does Rel
		if file, err := filepath.Rel(workspace, absolute); err == nil && filepath.IsLocal(file) {
			place = fmt.Sprintf("file=%s,line=%d,", commandProperty.Replace(filepath.ToSlash(file)), line.Line)
			break
		}
	}
	return fmt.Sprintf("::error %stitle=%s::%s", place,
		commandProperty.Replace("samebits: "+f.Scenario), commandData.Replace(strings.TrimSpace(f.String())))
}

// jobSummary is one block of HTML, within which Markdown gives no character a meaning.
func jobSummary(report *result.Report) string {
	// Far below GitHub's limit of 1 MiB a step.
	const mostText = 100_000
	var text strings.Builder
	Text(&text, report) // a runner is no terminal, so this has no colour
	return fmt.Sprintf("### samebits: %s\n\n<pre>\n%s</pre>\n\n", tally(report), html.EscapeString(fmt.Sprintf("%.*s", mostText, text.String())))
}
