package serve

import (
	"encoding"
	"fmt"

	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim"
)

type marshaler interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// disturb restores the simulation at each early tick, and then at one in three. Those are picked
// irregularly, since a fixed period could miss a game's own.
func (r *run) disturb() error {
	const (
		earlyTicks = 16
		maxDepth   = 8
	)
	if !r.mode.Restores() {
		return nil
	}
	dice := scramble(-r.tick)
	if r.tick >= earlyTicks && dice%3 != 0 {
		return nil
	}
	if r.mode == protocol.Rejoin {
		return r.rejoin()
	}
	r.rollBack(1 + int(dice>>32%maxDepth))
	return nil
}

// rollBack does as a rollback session does when two inputs in a row come late: it holds more than
// one saved state, and returns to the same one twice.
func (r *run) rollBack(depth int) {
	rewinder := r.game.Simulation.(sim.Rewinder)
	saved := rewinder.Save()
	for _, depth := range []int{depth, 1} {
		for tick := r.tick + 1; tick <= min(r.tick+depth, r.scenario.Ticks); tick++ {
			r.game.Step(tick, r.script.wrong(tick))
		}
		rewinder.Save()
		rewinder.Load(saved)
	}
}

// rejoin puts a fresh simulation in the place of the one that the match steps.
func (r *run) rejoin() error {
	data, err := r.game.Simulation.(marshaler).MarshalBinary()
	if err != nil {
		return fmt.Errorf("MarshalBinary: %w", err)
	}
	fresh := r.scenario.New(r.scenario.Seed)
	if err := fresh.(marshaler).UnmarshalBinary(data); err != nil {
		return fmt.Errorf("UnmarshalBinary: %w", err)
	}
	r.game.Simulation = fresh
	return nil
}
