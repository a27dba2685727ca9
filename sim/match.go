package sim

import (
	"errors"
	"slices"
)

// Match steps a simulation and hashes every tick. Checks, replays and lockstep sessions all run
// through it, so their hashes can be compared. A panic in the simulation reaches the caller.
type Match struct {
	simulation Simulation
	tick       int
	hash       Hash
	keepStates bool
	kept       bool  // state has the current tick's items
	state      State // shares the writer's memory
	writer     Writer
}

// Start creates the scenario's simulation from its seed and hashes tick 0. It uses only the
// scenario's New and Seed.
func Start(s Scenario) (*Match, error) {
	if s.New == nil {
		return nil, errors.New("the scenario's New is nil")
	}
	m := &Match{simulation: s.New(s.Seed)}
	if m.simulation == nil {
		return nil, errors.New("the scenario's New returned nil")
	}
	if err := m.link(true); err != nil {
		return nil, err
	}
	return m, nil
}

// Resume goes on from a simulation that was restored to a tick, and the match's hash at that tick.
func Resume(s Simulation, tick int, hash Hash) *Match {
	return &Match{simulation: s, tick: tick, hash: hash}
}

// Step advances by one tick and hashes the state. It fails if the state can't be hashed.
// Once its buffer has grown to the size of the state, it allocates nothing.
func (m *Match) Step(inputs []Input) error {
	m.tick++
	m.simulation.Step(m.tick, inputs)
	return m.link(m.keepStates)
}

func (m *Match) link(naming bool) error {
	state, err := m.writer.take(m.simulation, naming)
	if m.kept = naming && err == nil; err != nil {
		return err
	}
	m.hash = m.hash.then(state.hash)
	m.state = state
	return nil
}

// Tick returns the number of the last tick stepped, and 0 before the first.
func (m *Match) Tick() int { return m.tick }

// Hash covers the state at every tick so far: once two matches differ, their hashes stay different.
func (m *Match) Hash() Hash { return m.hash }

// Simulation returns the simulation, for drawing or saving it.
func (m *Match) Simulation() Simulation { return m.simulation }

// KeepStates has later steps record names as they hash, which costs several times as much.
// [Match.State] then returns exactly what was hashed, without asking the simulation again.
func (m *Match) KeepStates(keep bool) { m.keepStates = keep }

// State returns the state at the current tick.
func (m *Match) State() (State, error) {
	if m.kept {
		if watch := watchOf(m.simulation); watch != nil && m.state.layout != nil {
			*watch = m.state.layout.digests
		}
		return State{slices.Clone(m.state.items), m.state.hash, m.state.layout.clone()}, nil
	}
	return Capture(m.simulation)
}
