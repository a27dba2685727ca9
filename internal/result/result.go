// Package result holds the outcome of checks, as --json prints it.
package result

import (
	"math"
	"slices"

	"github.com/samebits/samebits/sim"
)

// Report is everything that one command found.
type Report struct {
	Version  int       `json:"version"`
	Package  string    `json:"package,omitempty"`
	Pinned   bool      `json:"pinned,omitempty"`
	Targets  []Target  `json:"targets,omitempty"`
	Results  []Result  `json:"results"`
	Warnings []Warning `json:"warnings,omitempty"`
	Files    []File    `json:"files,omitempty"` // of an update
}

// Version is the number of the report's format.
const Version = 1

// Failed reports whether any result is a failure.
func (r *Report) Failed() bool { return AnyFailed(r.Results) }

// AnyFailed reports whether any of the results is a failure.
func AnyFailed(results []Result) bool {
	return slices.ContainsFunc(results, func(r Result) bool { return r.Status == Fail })
}

// File is what an update did to a golden.
type File struct {
	Name   string `json:"name"`
	Action Action `json:"action"`
	Tick   *int   `json:"tick,omitempty"` // the first that changed
	Detail string `json:"detail,omitempty"`
}

// Target says how a target ran, or why it did not.
type Target struct {
	Name     string `json:"name"`
	Runner   string `json:"runner,omitempty"`
	Emulated bool   `json:"emulated,omitempty"`
	Class    string `json:"class,omitempty"`
	Go       string `json:"go,omitempty"`
	Missing  string `json:"missing,omitempty"`
}

// Label names the target, and says if it is emulated.
func (t Target) Label() string {
	if t.Emulated {
		return t.Name + " (" + t.Runner + ")"
	}
	return t.Name
}

// Warning is a sign that a scenario proves little.
type Warning struct {
	Scenario string `json:"scenario"`
	Message  string `json:"message"`
}

// Result is the outcome of one check of one scenario on one target.
type Result struct {
	Scenario string `json:"scenario"`
	Target   string `json:"target"`
	Check    Check  `json:"check"`
	Status   Status `json:"status"`
	Seed     uint64 `json:"seed,string"`
	Reason   Reason `json:"reason,omitempty"`
	Message  string `json:"message,omitempty"`

	// Against names the side that Want comes from, if that is another target.
	Against string `json:"against,omitempty"`
	// Setting is what was changed for the side that Got comes from, such as GOMAXPROCS=1.
	Setting string `json:"setting,omitempty"`
	Divergence
	Command string `json:"command,omitempty"` // reproduces a failure

	Cause       Cause    `json:"cause,omitempty"`
	Finding     string   `json:"finding,omitempty"`     // the cause in words
	Source      string   `json:"source,omitempty"`      // file:line
	Lines       []Line   `json:"lines,omitempty"`       // the lines behind the cause, Source first
	Experiments []string `json:"experiments,omitempty"` // each with its outcome
	Fix         string   `json:"fix,omitempty"`
	FixChecked  bool     `json:"fixChecked,omitempty"`
}

// Line is a line of source code.
type Line struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Code string `json:"code,omitempty"`
	Note string `json:"note,omitempty"`
}

// Divergence is where two runs part.
type Divergence struct {
	Tick      *int     `json:"tick,omitempty"`
	Fields    []Field  `json:"fields,omitempty"`    // the first MaxFields
	Differing int      `json:"differing,omitempty"` // how many there are
	Values    int      `json:"values,omitempty"`    // in the whole state
	Growth    []Sample `json:"growth,omitempty"`
}

// MaxFields bounds the size of a report.
const MaxFields = 100

// Field is a value that differs.
type Field struct {
	Path     string  `json:"path"`
	Want     string  `json:"want"`
	Got      string  `json:"got"`
	WantBits string  `json:"wantBits,omitempty"`
	GotBits  string  `json:"gotBits,omitempty"`
	ULPs     *uint64 `json:"ulps,omitempty"`
}

// Sample is how far two runs are apart at a tick.
type Sample struct {
	Tick      int     `json:"tick"`
	Differing int     `json:"differing"`
	Error     float64 `json:"error"` // the largest finite distance between two numbers
}

// At returns a divergence of which only the tick is known.
func At(tick int) Divergence { return Divergence{Tick: &tick} }

// Compare returns the divergence between two states of one tick.
func Compare(tick int, want, got []sim.Field) Divergence { return compare(tick, want, got, MaxFields) }

// CompareAll is Compare with no bound on the number of fields.
func CompareAll(tick int, want, got []sim.Field) Divergence {
	return compare(tick, want, got, math.MaxInt)
}

func compare(tick int, want, got []sim.Field, most int) Divergence {
	differences := sim.Diff(want, got)
	d := Divergence{Tick: &tick, Differing: len(differences), Values: max(len(want), len(got))}
	for _, diff := range differences[:min(len(differences), most)] {
		field := Field{Path: diff.Path, Want: diff.Want.String(), Got: diff.Got.String(), WantBits: diff.Want.Bits(), GotBits: diff.Got.Bits()}
		if ulps, ok := diff.ULPs(); ok {
			field.ULPs = &ulps
		}
		d.Fields = append(d.Fields, field)
	}
	return d
}

// Measure returns how far two states of one tick are apart.
func Measure(tick int, want, got []sim.Field) Sample {
	sample := Sample{Tick: tick}
	for _, diff := range sim.Diff(want, got) {
		sample.Differing++
		a, aIsNumber := diff.Want.Number()
		b, bIsNumber := diff.Got.Number()
		if distance := math.Abs(a - b); aIsNumber && bIsNumber && distance <= math.MaxFloat64 {
			sample.Error = max(sample.Error, distance)
		}
	}
	return sample
}
