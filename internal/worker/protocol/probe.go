package protocol

import "github.com/samebits/samebits/internal/worker/floatmode"

// Probe is an experiment of explain's within one match. The zero Probe changes nothing.
type Probe struct {
	// From is the first tick after which the mode does what it does between ticks.
	From int `json:"from,omitempty"`
	// Compare notes each field that this changes, in all that the simulation reaches.
	Compare bool `json:"compare,omitempty"`
	// Undo puts all that memory back afterwards, except for the changes to the field Keep.
	Undo bool   `json:"undo,omitempty"`
	Keep string `json:"keep,omitempty"`
	// FloatMode is the thread's after the tick From, and if that is 0, also while the simulation is created.
	FloatMode floatmode.Mode `json:"floatMode,omitempty"`

	// Statements has a build from package statements tell what each of them does at one tick.
	Statements Statements `json:"statements,omitzero"`
}

// Statements says which statements to note.
type Statements struct {
	Tick int `json:"tick"`
	// During is the part of the tick, or empty for none.
	During Phase `json:"during,omitempty"`
	// Field has only the statements noted that write it. Without it, all are.
	Field string `json:"field,omitempty"`
}

// Phase is a part of a tick.
type Phase string

// The phases.
const (
	Stepping  Phase = "step"
	Saving    Phase = "save" // Save or MarshalBinary
	Loading   Phase = "load" // Load or UnmarshalBinary
	Framing   Phase = "frame"
	Observing Phase = "state"
)

// Probed is what a [Probe] has seen.
type Probed struct {
	Changes []Change `json:"changes,omitempty"`
	Events  []Event  `json:"events,omitempty"`
	// Refusal says why the memory could not be put back.
	Refusal string `json:"refusal,omitempty"`
}

// Change is the first that was seen in one field of a type.
type Change struct {
	Field  string `json:"field"` // as in (game.Unit).speed
	Path   string `json:"path"`  // of the value that changed
	Tick   int    `json:"tick"`
	Before string `json:"before"`
	After  string `json:"after"`

	Rounded bool `json:"rounded,omitempty"` // it is a float that is nearly what it was
	Shared  bool `json:"shared,omitempty"`  // the saved value reaches the same memory

	Reference string `json:"reference,omitempty"` // the field with the last pointer, slice or map that leads to the value
}

// Event is a statement that has run.
type Event struct {
	Statement int `json:"s"`
	// Values and State are digests of the numbers and texts that it assigned to variables, and of the state after it.
	Values uint32 `json:"v,omitempty"`
	State  uint32 `json:"h,omitempty"`
}
