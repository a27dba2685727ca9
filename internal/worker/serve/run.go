package serve

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/samebits/samebits/internal/structure"
	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim"
)

// A run is one match, played in a mode.
type run struct {
	scenario sim.Scenario
	script   script
	mode     protocol.Mode
	tick     int
	game     *watched
	adapter  Adapter    // the game, if it is one
	match    *sim.Match // nil if unobserved

	types, sharing, slicing uint64      // chained over all ticks, as the match's hash is
	played                  xxh3.Hasher // all inputs
	encoded                 []byte      // one tick's inputs; reused

	review  *review // nil unless reviewed
	history history
}

// watched is the user's simulation, with its structure worked out beside each hash.
type watched struct {
	sim.Simulation
	watch structure.Watch
	timed *weighing // nil unless the steps are being timed
}

func (w *watched) Step(tick int, inputs []sim.Input) {
	if w.timed == nil {
		w.Simulation.Step(tick, inputs)
		return
	}
	began := time.Now()
	w.Simulation.Step(tick, inputs)
	w.timed.stepping += time.Since(began)
}

func (w *watched) State(writer *sim.Writer) {
	if w.timed == nil {
		w.Simulation.State(writer)
		return
	}
	began := time.Now()
	w.Simulation.State(writer)
	w.timed.hashing += time.Since(began)
}

func (w *watched) StructureWatch() *structure.Watch { return &w.watch }

func newRun(sc sim.Scenario, script script, mode protocol.Mode) (*run, error) {
	r := &run{scenario: sc, script: script, mode: mode, game: &watched{Simulation: sc.New(sc.Seed)}}
	if r.game.Simulation == nil {
		return nil, errors.New("the scenario's New returned nil")
	}
	r.adapter, _ = r.game.Simulation.(Adapter)
	if err := r.adapterErr(); err != nil {
		return nil, err
	} else if mode == protocol.Unobserved {
		return r, nil
	}
	var err error
	if r.match, err = sim.Start(sim.Scenario{New: func(uint64) sim.Simulation { return r.game }}); err != nil {
		return nil, err
	}
	if mode == protocol.Reviewed {
		r.review = new(review)
		r.match.KeepStates(true)
	}
	return r, r.hashed()
}

func (r *run) unsupported() string {
	_, rewinds := r.game.Simulation.(sim.Rewinder)
	_, marshals := r.game.Simulation.(marshaler)
	switch {
	case r.adapter != nil:
		return r.adapter.Unsupported()
	case r.mode == protocol.Rollback && !rewinds:
		return "the simulation is not a sim.Rewinder"
	case r.mode == protocol.Rejoin && !marshals:
		return "the simulation lacks MarshalBinary or UnmarshalBinary"
	case r.mode == protocol.OtherInputs && r.scenario.Input == nil:
		return "the scenario has no Input"
	}
	return ""
}

func (r *run) step(inputs []sim.Input) error {
	if err := r.disturb(); err != nil {
		return err
	}
	r.encoded = r.encoded[:0]
	for _, input := range inputs {
		r.encoded = append(binary.AppendUvarint(r.encoded, uint64(len(input))), input...)
	}
	_, _ = r.played.Write(r.encoded) // it never fails
	r.tick++
	if r.match == nil {
		r.game.Step(r.tick, inputs)
		return nil
	}
	if err := cmp.Or(r.match.Step(inputs), r.adapterErr()); err != nil {
		return err
	}
	return r.hashed()
}

// hashed takes in the state that the match has just hashed.
func (r *run) hashed() error {
	watch := r.game.watch
	r.types, r.sharing, r.slicing = chain(r.types, watch.Types), chain(r.sharing, watch.Sharing), chain(r.slicing, watch.Slicing)
	if r.review == nil {
		return nil
	}
	state, err := r.match.State()
	if err != nil {
		return err
	}
	words := watch.Words
	if r.history.add(state, words); r.adapter != nil {
		return nil
	}
	if r.review.look(r.tick, state); words >= heavyWords {
		r.game.timed, r.review.weighing.state, r.review.weighing.words = &r.review.weighing, state, words
	}
	return nil
}

func (r *run) ending() *protocol.Ending {
	if r.adapter != nil {
		return new(r.adapter.Ending())
	}
	return &protocol.Ending{Inputs: r.played.Sum128().Bytes(), Warnings: r.review.warnings()}
}

// chain is one-to-one in each argument, since the factor is odd. So two chains that differ can meet
// again only if a later digest differs by just the right amount.
func chain(before, digest uint64) uint64 {
	return bits.RotateLeft64((before^digest)*0x9e37_79b9_7f4a_7c15, 32)
}

func (r *run) digest() trace.Digest {
	if r.match == nil {
		return trace.Digest{}
	}
	return trace.Digest{Hash: r.match.Hash(), Types: uint32(r.types), Sharing: uint32(r.sharing), Slicing: uint32(r.slicing)}
}

// gives reports whether the current tick is as expected. A restore may share memory differently.
func (r *run) gives(expected trace.Digest) bool {
	got := r.digest()
	if r.mode.Restores() {
		got.Sharing, got.Slicing = expected.Sharing, expected.Slicing
	}
	return got == expected
}

func (r *run) stateAt(tick int) (sim.State, error) {
	switch state, kept := r.history.at(tick); {
	case kept:
		return state, nil
	case tick != r.tick:
		return state, refusal{fmt.Errorf("the match is at tick %d, and has no state of tick %d", r.tick, tick)}
	case r.match == nil:
		return sim.Capture(r.game)
	}
	return r.match.State()
}
