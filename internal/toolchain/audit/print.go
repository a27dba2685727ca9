package audit

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/printable"
)

// shownLines is how many lines of a package are printed unless all are asked for.
const shownLines = 5

// Print writes the report for a person, package by package.
func (r Report) Print(w io.Writer, name string, allLines bool) {
	say := func(format string, args ...any) { fmt.Fprintln(w, printable.Line(fmt.Sprintf(format, args...))) }
	say("%s: %s %s/%s", name, r.GoVersion, r.GOOS, r.GOARCH)
	for rest := r.Fused; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(s Site) bool { return s.Package != rest[0].Package })
		if end < 0 {
			end = len(rest)
		}
		sites := rest[:end]
		rest = rest[end:]

		total := 0
		for _, site := range sites {
			total += site.Count
		}
		if sites[0].Harmless() {
			say("%s: %s, which reach no result of yours", sites[0].Package, count(total, "fused instruction"))
			continue
		}
		say("%s: %s", sites[0].Package, count(total, "fused instruction"))
		for i, site := range sites {
			if i == shownLines && !allLines {
				say("  and %d more: --all lists them", len(sites)-i)
				break
			}
			say("  %s:%d: %d in %s", site.File, site.Line, site.Count, strings.TrimPrefix(site.Function, site.Package+"."))
		}
	}
	if len(r.MathAssembly) > 0 {
		say("math: assembly for %s", strings.Join(r.MathAssembly, ", "))
	}
	if r.Deliberate > 0 {
		say("math.FMA: %s, the same on every target", count(r.Deliberate, "deliberate instruction"))
	}

	if r.Clean() {
		say("ok: no fusion and no math assembly")
		return
	}
	if slices.ContainsFunc(r.Fused, func(s Site) bool { return s.SourceMissing && !s.Harmless() }) {
		say("Some sources are not on this machine, so calls of math.FMA in them are listed too.")
	}
	if slices.ContainsFunc(r.Fused, Site.InAssembly) {
		say("Instructions in .s files were written by hand, and stay in a pinned build.")
	}
	say("FAIL: float results can depend on the machine. `samebits build` turns fusion and math's assembly off.")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
