// Package worker plays a package's scenarios on request, inside the program that is built for a target.
//
// A worker reads one [Request] a line, and answers with [Reply] lines that start with [Marker].
package worker

import (
	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/sim"
)

// Protocol numbers the meaning of requests and replies.
const Protocol = 1

// Marker tells replies from whatever a simulation prints.
const Marker = "\x00samebits "

// Request asks for one thing.
type Request struct {
	Describe bool   `json:"describe,omitempty"`
	Start    *Start `json:"start,omitempty"` // answered for tick 0
	Step     *Step  `json:"step,omitempty"`  // answered for each tick
	State    bool   `json:"state,omitempty"`
	// HashOnly leaves the fields out of the answer to State.
	HashOnly bool `json:"hashOnly,omitempty"`

	Replay *Replay `json:"replay,omitempty"`
}

// Start begins a match, in place of any before it.
type Start struct {
	Scenario
	Mode Mode `json:"mode,omitempty"`
	// UTCOffset, in seconds, replaces the local time zone unless it is 0.
	UTCOffset int `json:"utcOffset,omitempty"`
}

// Step plays on to a tick.
type Step struct {
	Until int `json:"until"`
	// Inputs, if given, stand in for the script: one entry for each tick to play.
	Inputs [][]sim.Input `json:"inputs,omitempty"`
}

// Mode is a way to play a match. A sound simulation gives the same hashes in all but OtherInputs.
type Mode string

// The modes. The zero Mode plays the script and hashes each tick.
const (
	Reviewed    Mode = "reviewed"     // also looks for signs that the scenario proves little
	Unobserved  Mode = "unobserved"   // calls State only when asked, and gives no hashes
	Rollback    Mode = "rollback"     // often saves, plays wrong inputs and loads
	Rejoin      Mode = "rejoin"       // often moves to a fresh simulation, as bytes
	OtherInputs Mode = "other-inputs" // plays wrong inputs throughout
)

// Scenario is the data of a [sim.Scenario].
type Scenario struct {
	Name          string `json:"name"`
	Seed          uint64 `json:"seed,string"`
	Ticks         int    `json:"ticks"`
	Players       int    `json:"players"` // at least 1
	PerFloatClass bool   `json:"perFloatClass,omitempty"`
}

// Reply answers a request.
type Reply struct {
	Error string `json:"error,omitempty"`
	// Unsupported says why a mode does not apply to the scenario.
	Unsupported string       `json:"unsupported,omitempty"`
	Description *Description `json:"description,omitempty"`
	Replayed    *Replayed    `json:"replayed,omitempty"`

	// Hash is the match's, or in answer to State, the state's own.
	Hash   sim.Hash    `json:"hash,omitzero"`
	Fields []sim.Field `json:"fields,omitempty"`

	// These come with the scenario's last tick.
	Inputs   sim.Hash `json:"inputs,omitzero"` // of all that were played
	Warnings []string `json:"warnings,omitempty"`
}

// Description is what a worker holds and where it runs.
type Description struct {
	Protocol    int                    `json:"protocol"`
	Go          string                 `json:"go"`
	Fingerprint floatprobe.Fingerprint `json:"fingerprint"`
	Scenarios   []Scenario             `json:"scenarios"`
}
