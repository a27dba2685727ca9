// Package trace holds what a run leaves behind, its hashes and its states, and finds where two runs part.
package trace

import (
	"slices"

	"github.com/samebits/samebits/internal/shipped/fielddigest"
	"github.com/samebits/samebits/sim"
)

// Digest stands for a run up to one tick. Each part is chained from tick to tick, so two runs that
// have once differed stay different.
type Digest struct {
	Hash sim.Hash // the match's, which is all that goldens, replays and peers see
	// These cover what that hash leaves out. See package structure. PerBuild stands for its Slicing and Declarations.
	Types, Sharing, PerBuild uint32
}

// portable leaves out what only two runs of one binary must agree on.
func (d Digest) portable() Digest {
	d.PerBuild = 0
	return d
}

// Trace is a run from tick 0.
type Trace struct {
	Digests []Digest
	Inputs  sim.Hash // of all inputs, once the last tick is played
	// Unsupported says why the run proves nothing: its mode does not apply, or it is of a test that was skipped.
	Unsupported string
	// Inconclusive says why it proves nothing that another run agrees, as with a test that failed. A difference still counts.
	Inconclusive string
	// Fields is the digest of each, if the run's mode has taken them and it got to the end.
	Fields []fielddigest.Field
}

// Last returns the last digest, which covers all the others, in the form that every build must agree on.
func (t Trace) Last() Digest { return t.Digests[len(t.Digests)-1].portable() }

// Through returns the trace without the digests that follow a tick.
func (t Trace) Through(tick int) Trace {
	t.Digests = slices.Clip(t.Digests[:min(len(t.Digests), tick+1)])
	return t
}

// FirstDifference returns the first tick that the traces of two builds both have and disagree on.
func (t Trace) FirstDifference(other Trace) (tick int, differs bool) {
	return FirstUnequal(t.Digests, other.Digests, func(a, b Digest) bool { return a.portable() == b.portable() })
}

// FirstDifferenceInBuild is FirstDifference for two traces of one build, which must agree on more.
func (t Trace) FirstDifferenceInBuild(other Trace) (tick int, differs bool) {
	return FirstUnequal(t.Digests, other.Digests, func(a, b Digest) bool { return a == b })
}

// WithoutStructure returns the trace as a golden or a peer sees it.
func (t Trace) WithoutStructure() Trace {
	t.Digests = slices.Clone(t.Digests)
	for i, d := range t.Digests {
		t.Digests[i] = Digest{Hash: d.Hash}
	}
	return t
}

// State is the values of one tick.
type State struct {
	Hash   sim.Hash    `json:"hash"` // of this tick alone
	Fields []sim.Field `json:"fields,omitempty"`
	// Types names the type in each interface, and Sharing the references that lead to the same memory.
	Types   []sim.Field `json:"types,omitempty"`
	Sharing []sim.Field `json:"sharing,omitempty"`
	// Declarations tells apart the types of one name, within one build.
	Declarations []sim.Field `json:"declarations,omitempty"`

	// Inputs is the digest of those that led to the state, if that was the worker's current one.
	Inputs sim.Hash `json:"inputs,omitzero"`

	Printed bool   `json:"printed,omitempty"` // its numbers were read from text, and may have lost digits
	Remark  string `json:"remark,omitempty"`  // for the reader, such as what a failed test printed
}

// FirstUnequal returns the first tick that two runs both have and disagree on, or -1. Each has a value for every tick from 0.
func FirstUnequal[T any](a, b []T, equal func(T, T) bool) (tick int, differs bool) {
	for tick := range min(len(a), len(b)) {
		if !equal(a[tick], b[tick]) {
			return tick, true
		}
	}
	return -1, false
}
