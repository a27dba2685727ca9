package worker

import (
	"encoding"
	"encoding/binary"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/samebits/samebits/sim"
)

// A run is one match, played in a mode.
type run struct {
	scenario   sim.Scenario
	mode       Mode
	tick       int
	simulation sim.Simulation
	match      *sim.Match // nil if unobserved
	review     *review    // nil unless reviewed
	played     xxh3.Hasher
	// spareInput is a second copy of the script, so that one that keeps a generator is not disturbed.
	spareInput func(seed uint64, tick, player int) sim.Input
}

type marshaler interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func newRun(sc sim.Scenario, mode Mode) (*run, error) {
	r := &run{scenario: sc, mode: mode}
	if mode == Unobserved {
		r.simulation = sc.New(sc.Seed)
		return r, nil
	}
	match, err := sim.Start(sc)
	if err != nil {
		return nil, err
	}
	r.match, r.simulation = match, match.Simulation()
	if mode == Reviewed {
		r.review = new(review)
		match.KeepStates(true)
	}
	return r, r.review.look(match)
}

func (r *run) unsupported() string {
	_, rewinds := r.simulation.(sim.Rewinder)
	_, marshals := r.simulation.(marshaler)
	switch {
	case r.mode == Rollback && !rewinds:
		return "the simulation is not a sim.Rewinder"
	case r.mode == Rejoin && !marshals:
		return "the simulation lacks MarshalBinary or UnmarshalBinary"
	case r.mode == OtherInputs && r.scenario.Input == nil:
		return "the scenario has no Input"
	}
	return ""
}

func (r *run) hash() sim.Hash {
	if r.match == nil {
		return sim.Hash{}
	}
	return r.match.Hash()
}

func (r *run) state() (sim.State, error) {
	if r.match == nil {
		return sim.Capture(r.simulation)
	}
	return r.match.State()
}

func (r *run) scriptedInputs() []sim.Input {
	if r.mode == OtherInputs {
		return r.wrongInputs(r.tick + 1)
	}
	return r.scenario.Inputs(r.tick + 1)
}

// wrongInputs takes inputs from another seed and tick of the script, so that they are well formed.
func (r *run) wrongInputs(tick int) []sim.Input {
	other := r.scenario
	other.Seed, other.Input = other.Seed+1, r.spareInput
	return other.Inputs(1 + int(scramble(tick)%uint64(other.Ticks)))
}

func scramble(tick int) uint64 {
	return xxh3.Hash(binary.LittleEndian.AppendUint64(nil, uint64(tick)))
}

func (r *run) step(inputs []sim.Input) error {
	if err := r.disturb(); err != nil {
		return err
	}
	for _, input := range inputs {
		_, _ = r.played.Write(append(binary.AppendUvarint(nil, uint64(len(input))), input...))
	}
	r.tick++
	if r.match == nil {
		r.simulation.Step(r.tick, inputs)
		return nil
	}
	if err := r.match.Step(inputs); err != nil {
		return err
	}
	return r.review.look(r.match)
}

// disturb restores the simulation at each early tick, and then at one in three. Those are picked
// irregularly, since a fixed period could miss a game's own.
func (r *run) disturb() error {
	const (
		earlyTicks = 16
		maxDepth   = 8
	)
	if r.mode != Rollback && r.mode != Rejoin {
		return nil
	}
	dice := scramble(-r.tick)
	if r.tick >= earlyTicks && dice%3 != 0 {
		return nil
	}
	if r.mode == Rejoin {
		return r.rejoin()
	}
	r.rollBack(1 + int(dice>>32%maxDepth))
	return nil
}

// rollBack does as a rollback session does when two inputs in a row come late: it holds more than
// one saved state, and returns to the same one twice.
func (r *run) rollBack(depth int) {
	rewinder := r.simulation.(sim.Rewinder)
	saved := rewinder.Save()
	for _, depth := range []int{depth, 1} {
		for tick := r.tick + 1; tick <= min(r.tick+depth, r.scenario.Ticks); tick++ {
			r.simulation.Step(tick, r.wrongInputs(tick))
		}
		rewinder.Save()
		rewinder.Load(saved)
	}
}

func (r *run) rejoin() error {
	data, err := r.simulation.(marshaler).MarshalBinary()
	if err != nil {
		return fmt.Errorf("MarshalBinary: %w", err)
	}
	fresh := r.scenario.New(r.scenario.Seed)
	if err := fresh.(marshaler).UnmarshalBinary(data); err != nil {
		return fmt.Errorf("UnmarshalBinary: %w", err)
	}
	r.simulation, r.match = fresh, sim.Resume(fresh, r.tick, r.match.Hash())
	return nil
}
