package report

import (
	"fmt"
	"io"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/sys/printable"
)

// safeLine prints a line whose parts come from files, which can hold anything.
func safeLine(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, printable.Line(fmt.Sprintf(format, args...)))
}

func topicLine(w io.Writer, topic, format string, args ...any) {
	safeLine(w, "  %-8s %s", topic, fmt.Sprintf(format, args...))
}

// Span says when two matches parted, given the last tick known to agree, or -1, and the first known to differ.
func Span(agreed, tick int) string {
	switch agreed {
	case tick - 1:
		return fmt.Sprintf("at tick %d", tick)
	case -1:
		return fmt.Sprintf("at or before tick %d", tick)
	}
	return fmt.Sprintf("at one of ticks %d to %d", agreed+1, tick)
}

func describeReplayFile(f result.ReplayFile) string {
	kind, ticks := string(f.Kind), fmt.Sprintf("%d ticks", f.Tick)
	if f.Kind == result.KindDesyncReport {
		kind = fmt.Sprintf("player %d's report", f.Player)
	}
	switch {
	case f.Lost != "":
		ticks = fmt.Sprintf("no replay (%s)", f.Lost)
	case f.Kind == result.KindSnapshot:
		ticks = fmt.Sprintf("tick %d", f.Tick)
	case f.Cut && f.Kind != result.KindDesyncReport: // A report is written in the middle of a match, so its replay has no end.
		ticks = fmt.Sprintf("cut off after tick %d", f.Tick)
	}
	text := fmt.Sprintf("%s: %s of %s, seed %d, %s", f.Path, kind, f.Scenario, f.Seed, ticks)
	if f.Arch != "" {
		text += fmt.Sprintf(", from %s/%s %s", f.OS, f.Arch, f.Go)
	}
	if f.Build != "" {
		text += fmt.Sprintf(", build %q", f.Build)
	}
	return text
}
