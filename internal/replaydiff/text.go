package replaydiff

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/printable"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/result"
)

// line prints text from files, which can hold anything.
func line(w io.Writer, format string, args ...any) {
	fmt.Fprintln(w, printable.Line(fmt.Sprintf(format, args...)))
}

func note(w io.Writer, topic, format string, args ...any) {
	line(w, "  %-8s %s", topic, fmt.Sprintf(format, args...))
}

// span says when two matches parted, as closely as is known.
func span(agreed, tick int) string {
	switch agreed {
	case tick - 1:
		return fmt.Sprintf("at tick %d", tick)
	case -1:
		return fmt.Sprintf("at or before tick %d", tick)
	}
	return fmt.Sprintf("at one of ticks %d to %d", agreed+1, tick)
}

func (e *Evidence) describe() string {
	kind, ticks := e.Kind, fmt.Sprintf("%d ticks", e.Ticks)
	if e.Report != nil {
		kind = fmt.Sprintf("player %d's report", e.Report.Player)
	}
	switch {
	case e.Lost != nil:
		ticks = fmt.Sprintf("no replay (%v)", e.Lost)
	case e.Recording == nil:
		ticks = fmt.Sprintf("tick %d", e.lastTick())
	case e.Cut:
		ticks = fmt.Sprintf("cut off after tick %d", e.Ticks)
	}
	text := fmt.Sprintf("%s: %s of %s, seed %d, %s", e.Path, kind, e.Scenario, e.Seed, ticks)
	if f := e.Fingerprint; f.Arch != "" {
		text += fmt.Sprintf(", from %s/%s %s", f.OS, f.Arch, f.Go)
	}
	if e.Build != "" {
		text += fmt.Sprintf(", build %q", e.Build)
	}
	return text
}

// Text prints a verification for a person.
func (v *Verification) Text(w io.Writer, e *Evidence) {
	const mostFields = 10
	line(w, "%s", e.describe())
	for _, r := range v.Results {
		switch {
		case r.Status == result.Pass:
			line(w, "ok   %s: all %d ticks agree, sha256 %v", r.label, r.Agreed, r.Digest)
		case r.Against != "":
			line(w, "FAIL %s against %s, which agrees with the replay: %s", r.label, r.Against, report.Summary(r.Divergence))
			report.Fields(w, r.Divergence, mostFields)
		case r.Reason == result.Diverged:
			line(w, "FAIL %s: it parts from the replay %s", r.label, span(r.Agreed, *r.Tick))
			report.Fields(w, r.Divergence, mostFields)
			line(w, "  the code has changed, or it was recorded on a machine that differs: --targets core looks for one that agrees")
		case r.Reason == result.Crashed:
			fmt.Fprintf(w, "FAIL %s: tick %d: %s\n", r.label, *r.Tick, printable.Lines(r.Message))
		default:
			line(w, "FAIL %s: %s", r.label, r.Message)
		}
	}
	for _, warning := range v.Warnings {
		note(w, "warning", "%s", warning.Message)
	}
	if e.Fingerprint.Arch == "" {
		return
	}
	for i, r := range v.Results {
		if r.Reason == result.Diverged && v.Targets[i].Class != e.Fingerprint.Class() {
			note(w, "floats", "it was recorded in float class %s, and %s is of class %s", e.Fingerprint.Class(), r.Target, v.Targets[i].Class)
		}
	}
}

// Text prints a diff for a person: the files, the verdict, every value that differs, and then the triage.
func (d *Diff) Text(w io.Writer) {
	for i, s := range d.sides {
		line(w, "%s  %s", sideNames[i], s.describe())
	}
	fmt.Fprintln(w)
	line(w, "%s", d.headline())
	report.Fields(w, d.Divergence, d.Differing)
	if d.Mismatch != "" {
		return
	}
	if gap := d.gap(); gap != "" {
		note(w, "values", "%s", gap)
	}
	if in := d.Inputs; in != nil && in.Same {
		note(w, "inputs", "the same through tick %d", in.Tick)
	} else if in != nil {
		note(w, "inputs", "first differ at tick %d: player %d has %s in A and %s in B", in.Tick, *in.Player, in.Want, in.Got)
	}
	for _, n := range d.Network {
		note(w, "network", "%s", n.describe(d.Tick))
	}
	if in := d.Inputs; d.Network != nil && d.Tick != nil && in != nil && (in.Same && in.Tick >= *d.Tick || !in.Same && in.Tick > *d.Tick) {
		note(w, "network", "not the cause, since both sides played the same inputs")
	}
	d.peerNotes(w)
	for _, r := range d.Replays {
		with := [...]string{"neither", strings.Join(r.AgreesWith, ""), "both"}[len(r.AgreesWith)]
		note(w, "replay", "%s", strings.Join(append([]string{fmt.Sprintf("on %s agrees with %s", r.label, with)}, r.Notes...), "; "))
	}
}

func (d *Diff) headline() string {
	switch {
	case d.Mismatch != "" && d.Differing > 0:
		return fmt.Sprintf("DIFFER %s; %d of %d values differ", d.Mismatch, d.Differing, d.Values)
	case d.Mismatch != "":
		return "DIFFER " + d.Mismatch
	case d.Status == result.Skip:
		return "UNKNOWN: " + d.Message
	case d.Status == result.Pass:
		return fmt.Sprintf("SAME through tick %d, the last for which both have a hash", d.Agreed)
	case d.Tick == nil:
		return fmt.Sprintf("DIFFER in their inputs, though their states agree through tick %d", d.Agreed)
	case d.Differing == 0:
		return "DIFFER " + span(d.Agreed, *d.Tick)
	case d.Agreed == *d.Tick-1:
		return "DIFFER first at " + report.Summary(d.Divergence)
	}
	return "DIFFER at " + report.Summary(d.Divergence)
}

// gap says what the values shown leave open.
func (d *Diff) gap() string {
	switch {
	case d.Tick == nil:
		return ""
	case d.Values == 0 && d.Replays == nil:
		return "unknown, as the files hold only hashes there: add the package to compute them"
	case d.Values == 0:
		return "unknown, as the files hold only hashes there: add --targets on which a replay agrees with each side"
	case d.Differing == 0:
		return "equal at this tick: the states differed earlier, or differ in order or in empty scopes"
	case d.Agreed < *d.Tick-1 && d.Agreed >= 0:
		return "the states parted " + span(d.Agreed, *d.Tick)
	}
	return ""
}

func (d *Diff) peerNotes(w io.Writer) {
	a, b := d.sides[0], d.sides[1]
	if a.Build != b.Build && a.Kind != "snapshot" && b.Kind != "snapshot" {
		note(w, "builds", "differ: %q and %q", a.Build, b.Build)
	}
	if d.Tick != nil && a.Fingerprint.Version != 0 && b.Fingerprint.Version != 0 {
		err := floatprobe.Compare(a.Fingerprint, b.Fingerprint, floatprobe.Native)
		if mismatch, ok := errors.AsType[*floatprobe.MismatchError](err); ok {
			note(w, "floats", "the classes differ, which matters if the simulation uses floats: %s", strings.Join(mismatch.Reasons, "; "))
		} else if err != nil {
			note(w, "floats", "%v", err)
		} else {
			note(w, "floats", "both are of class %s", a.Fingerprint.Class())
		}
	}
	var endings [2]string
	for i, s := range d.sides {
		if s.Report != nil {
			endings[i] = s.Report.Error
		}
	}
	for i, ending := range endings {
		if ending != "" && ending != endings[1-i] {
			note(w, "ended", "%s with %s", sideNames[i], ending)
		} else if ending != "" && i == 0 {
			note(w, "ended", "both with %s", ending)
		}
	}
}
