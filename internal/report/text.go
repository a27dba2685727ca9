package report

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/sys/printable"
)

// These colour only a terminal, and not if NO_COLOR is set.
var (
	green  = color.New(color.FgGreen).SprintFunc()
	yellow = color.New(color.FgYellow).SprintFunc()
	red    = color.New(color.FgRed, color.Bold).SprintFunc()
)

// JSON prints a report for programs.
func JSON[Report any](w io.Writer, report *Report) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// Text prints a report for a person: the targets, a line for each scenario or file, then each failure.
func Text(w io.Writer, report *result.Report) { NewStream(w).End(report) }

// Stream prints what [Text] does in pieces, while the report's failures are still being explained.
type Stream struct {
	w        io.Writer
	begun    bool
	warnings int // how many have been printed
	told     map[identity]bool
}

// An identity tells a result from the others of its report.
type identity struct {
	scenario, target, replay string
	check                    result.Check
	setting                  result.Setting
	seed                     uint64
}

func identify(r result.Result) identity {
	return identity{r.Scenario, r.Target, r.Replay, r.Check, r.Setting, r.Seed}
}

// NewStream returns a stream that has printed nothing.
func NewStream(w io.Writer) *Stream { return &Stream{w: w, told: map[identity]bool{}} }

// Tell prints some of a report's results that will not change any more, and before the first, the lines that sum the checks up.
func (s *Stream) Tell(report *result.Report, settled []result.Result) {
	w := s.w
	if !s.begun {
		targetLines(w, report)
		s.begun = true
		if report.Searches != nil {
			searchLines(w, report)
		} else if report.Machines != nil {
			gridLines(w, report)
		} else if report.Files == nil {
			scenarioLines(w, report)
		}
	}
	part := *report
	part.Results = slices.DeleteFunc(slices.Clone(settled), func(r result.Result) bool {
		return s.told[identify(r)] || echoesReference(report, r) || explainedElsewhere(report, r)
	})
	part.Warnings, s.warnings = report.Warnings[s.warnings:], len(report.Warnings)
	for _, r := range settled {
		s.told[identify(r)] = true
	}
	for _, warning := range Warnings(&part) {
		if strings.Contains(warning, "\n") {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, yellow("WARN"), warning)
	}
	for _, f := range failures(&part) {
		fmt.Fprintln(w, "\n"+red("FAIL"), printable.Line(f.headline()))
		f.details(w)
	}
}

// End prints all that has not been told.
func (s *Stream) End(report *result.Report) {
	w := s.w
	s.Tell(report, report.Results)
	fmt.Fprintln(w)
	if report.Files != nil {
		fileLines(w, report.Files)
		return
	}
	if report.Coverage != nil {
		coverageLines(w, *report.Coverage)
	}
	for _, line := range skipLines(report) {
		fmt.Fprintln(w, "skipped", strings.ReplaceAll(printable.Lines(line), "\n", "\n        "))
	}
	fmt.Fprintln(w, tally(report))
	if report.LeftOut != nil {
		fmt.Fprintln(w, yellow("NOTE"), printable.Line("left out: "+strings.Join(report.LeftOut, ", ")))
	}
	if report.Uncompared != "" {
		fmt.Fprintln(w, yellow("NOTE"), printable.Line(report.Uncompared))
	}
}

func targetLines(w io.Writer, report *result.Report) {
	var ran, missing []string
	absent := map[string][]string{}
	for _, t := range report.Targets {
		if t.Missing == "" {
			ran = append(ran, t.Label())
		} else {
			missing, absent[t.Missing] = appendNew(missing, t.Missing), append(absent[t.Missing], t.Name)
		}
	}
	mode := ""
	if report.Pinned {
		mode += ", pinned"
	}
	if report.Profile != "" {
		mode += ", with the profile " + printable.Line(report.Profile)
	}
	if mode != "" {
		mode += ","
	}
	fmt.Fprintf(w, "%s%s on %s\n", printable.Line(report.Package), mode, printable.Line(strings.Join(ran, ", ")))
	if !report.Origin.Date.IsZero() {
		fmt.Fprintln(w, printable.Line(report.Origin.String()))
	}
	for _, why := range missing {
		fmt.Fprintf(w, "%s %s: %s\n", yellow("SKIP"), printable.Line(strings.Join(absent[why], ", ")), strings.ReplaceAll(printable.Lines(why), "\n", "\n     "))
	}
}

func scenarioNames(report *result.Report) []string {
	var names []string
	for _, r := range report.Results {
		names = appendNew(names, r.Scenario)
	}
	return names
}

func resultsOf(report *result.Report, scenario string) []result.Result {
	return slices.DeleteFunc(slices.Clone(report.Results), func(r result.Result) bool { return r.Scenario != scenario })
}

func scenarioLines(w io.Writer, report *result.Report) {
	names, width := slices.DeleteFunc(scenarioNames(report), func(name string) bool { return name == "" }), 0
	for _, name := range names {
		width = max(width, len(name))
	}
	for _, name := range names {
		results, status := resultsOf(report, name), green("ok  ")
		if result.AnyFailed(results) {
			status = red("bad ")
		} else if slices.ContainsFunc(results, func(r result.Result) bool { return r.Warned }) ||
			slices.ContainsFunc(report.Warnings, func(w result.Warning) bool { return w.Scenario == name }) {
			status = yellow("warn")
		} else if !slices.ContainsFunc(results, func(r result.Result) bool { return r.Status == result.Pass }) {
			status = yellow("skip")
		} else if slices.ContainsFunc(results, func(r result.Result) bool { return r.Reason == result.Unchecked }) {
			status = yellow("part")
		}
		fmt.Fprintf(w, "%s %-*s  %s\n", status, width, printable.Line(name), printable.Line(checksLine(results)))
	}
}

// checksLine says which checks a scenario passed, failed and went without.
func checksLine(results []result.Result) string {
	var passed, failed, warned, inapplicable, unchecked, blocked, waived, optional []string
	passes := map[string][]string{} // the targets on which each check passed
	seeds, replays := map[uint64]bool{}, map[string]bool{}
	for _, r := range results {
		if r.Replay == "" {
			seeds[r.Seed] = true
		} else {
			replays[r.Replay] = true
		}
		switch check := string(r.Check); {
		case r.Status == result.Pass:
			passed, passes[check] = appendNew(passed, check), appendNew(passes[check], r.Target)
		case r.Status == result.Fail:
			failed = appendNew(failed, check)
		case r.Warned:
			warned = appendNew(warned, check)
		case r.Reason == result.NotApplicable && r.Check == result.Reference:
			inapplicable = appendNew(inapplicable, r.Target)
		case r.Reason == result.NotApplicable:
			inapplicable = appendNew(inapplicable, check)
		case r.Reason == result.Unchecked:
			unchecked = appendNew(unchecked, r.Target)
		case r.Reason == result.Waived:
			waived = appendNew(waived, fmt.Sprintf("%s (%s)", check, r.Message))
		case r.Reason == result.NoGolden:
			optional = appendNew(optional, "no golden")
		case r.Reason == result.Inconclusive:
			optional = appendNew(optional, "not compared, since it fails on every target")
		case r.Reason == result.Blocked:
			blocked = appendNew(blocked, r.Message)
		}
	}
	for i, check := range passed {
		if targets := len(passes[check]); targets > 1 || slices.Contains(failed, check) {
			passed[i] = fmt.Sprintf("%s ×%d", check, targets)
		}
	}
	var parts []string
	add := func(label string, items []string) {
		if len(items) > 0 {
			parts = append(parts, label+strings.Join(items, ", "))
		}
	}
	add("failed: ", failed)
	add("warned: ", warned)
	if failed != nil || warned != nil {
		add("passed: ", passed)
	} else {
		add("", passed)
	}
	add("unchecked, no golden for the float class of: ", unchecked)
	add("not all was compared, since ", blocked)
	add("waived: ", waived)
	add("", optional)
	add("n/a: ", inapplicable)
	if len(seeds) > 1 {
		parts = append(parts, fmt.Sprintf("%d seeds", len(seeds)))
	}
	if len(replays) > 0 {
		parts = append(parts, fmt.Sprintf("a corpus of %d", len(replays)))
	}
	return strings.Join(parts, "; ")
}

func fileLines(w io.Writer, files []result.File) {
	unchanged, notes := 0, map[string]int{}
	for _, file := range files {
		if file.Action == result.Unchanged {
			unchanged++
			if file.Detail != "" {
				notes[file.Detail]++
			}
			continue
		}
		line := fmt.Sprintf("%-8s %s", strings.ReplaceAll(string(file.Action), "-", " "), file.Name)
		if file.Detail != "" {
			line += ": " + file.Detail
		}
		fmt.Fprintln(w, printable.Line(line))
		for _, change := range changeLines(file.Changes) {
			fmt.Fprintln(w, "  "+printable.Line(change))
		}
	}
	if unchanged > 0 || len(files) == 0 {
		fmt.Fprintf(w, "%d unchanged\n", unchanged)
	}
	for _, note := range slices.Sorted(maps.Keys(notes)) {
		fmt.Fprintf(w, "%s for %d of those: %s\n", yellow("NOTE"), notes[note], note)
	}
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
