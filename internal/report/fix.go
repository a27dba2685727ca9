package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/sys/printable"
	"github.com/samebits/samebits/internal/sys/shortpath"
)

// FixDiff prints the changes as a patch. For a terminal it escapes the files' text, which a patch must keep exact.
func FixDiff(w io.Writer, plan result.Rewrite, terminal bool) {
	for _, file := range plan.Files {
		name := printable.Line(strings.ReplaceAll(shortpath.Of(file.Path), `\`, "/"))
		patch := string(diff.Diff(name, file.Before, name, file.After))
		if terminal {
			patch = printable.Lines(patch)
		}
		fmt.Fprint(w, patch)
	}
}

// Fix prints what was copied and rewritten.
func Fix(w io.Writer, done *result.Fix) {
	for _, made := range done.Copies {
		safeLine(w, "copied %s %s to %s, and go.mod now uses that", made.Module, made.Version, shortpath.Of(made.Dir))
		if !made.Licensed {
			fmt.Fprintln(w, yellow("WARN"), printable.Line(made.Module), "has no licence file, so you may have no right to pass the copy on")
		}
	}
	for _, file := range done.Files {
		safeLine(w, "changed %s", shortpath.Of(file.Path))
	}
	if len(done.Files) == 0 {
		fmt.Fprintln(w, "no file was changed")
		return
	}
	var counts []string
	for _, kind := range slices.Sorted(maps.Keys(done.Counts)) {
		counts = append(counts, fmt.Sprintf("%s: %d", kind, done.Counts[kind]))
	}
	if done.Promises > 0 {
		counts = append(counts, fmt.Sprintf("scenarios given the %v profile: %d", done.Profile, done.Promises))
	}
	fmt.Fprintln(w, strings.Join(counts, ", "))
}

// Unfixed prints what fix left as it was, but for the lines that a finding speaks of.
func Unfixed(w io.Writer, plan result.Rewrite, findings []result.VetFinding) {
	for _, left := range plan.Left {
		if !slices.ContainsFunc(findings, func(f result.VetFinding) bool { return f.File == left.File && f.Line == left.Line && f.Rule == "math" }) {
			left.File = shortpath.Of(left.File)
			fmt.Fprintln(w, yellow("LEFT"), printable.Line(fmt.Sprintf("%v: %s", left.Position, left.Why)))
		}
	}
	for _, module := range slices.Sorted(maps.Keys(plan.Dependencies)) {
		fmt.Fprintln(w, yellow("LEFT"), printable.Line(fmt.Sprintf("%s in the dependency %s: add --module %[2]s to rewrite a copy of it, or --exclude %[2]s/... if it can't affect play",
			counted(plan.Dependencies[module], "place"), module)))
	}
	if plan.Excluded > 0 {
		safeLine(w, "--exclude left out %s, so no scenario is given a Profile", counted(plan.Excluded, "place"))
	}
}

// Unportable prints what vet still finds after a rewrite. It says ok only if nothing was left.
func Unportable(w io.Writer, plan result.Rewrite, left result.Vet, dir string) {
	// A file that the plan could not examine is listed with what else that left.
	left.Findings = slices.DeleteFunc(slices.Clone(left.Findings), func(f result.VetFinding) bool {
		return f.Rule == result.Unexamined && slices.ContainsFunc(plan.Left, func(u result.Unfixed) bool { return u.File == f.File })
	})
	if len(left.Findings) == 0 {
		if !plan.LeavesAny() {
			finding := "vet finds no fused instruction for arm64, no varying function of math, no open conversion and no float assembly"
			if plan.Excluded > 0 {
				finding += " in the rest"
			}
			fmt.Fprintln(w, green("ok  "), finding)
		}
		return
	}
	fmt.Fprintf(w, "\n%s vet still finds %s:\n", red("FAIL"), counted(len(left.Findings), "line"))
	Vet(w, left.Findings, dir)
}

// ResultsChanged tells the user what a rewrite outdates.
func ResultsChanged(w io.Writer, updates []string) {
	fmt.Fprintln(w, "\nThe code now gives other results than before on some targets, so older replays and older builds may not agree with it.")
	if len(updates) > 0 {
		fmt.Fprintln(w, "A scenario that passes above needs neither PerFloatClass nor --pinned. Now update the goldens:")
	}
	for _, command := range updates {
		fmt.Fprintln(w, " ", printable.Line(command))
	}
}
