package scenarios

import (
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/input"
	"github.com/samebits/samebits/sim/rng"
)

const (
	action input.Buttons = 1 // the button that the simulations listen to

	fullTilt  = 1 << 15 // of a stick
	holdTicks = 20      // a scripted player's time between changes of mind
)

// stickInput scripts a player who holds the stick somewhere for a while, with or without a button.
func stickInput(seed uint64, tick, player int) sim.Input {
	roll := rng.ForEvent(seed, tick/holdTicks, uint64(player))
	bits := roll.Uint64()
	return input.Frame{Buttons: input.Buttons(bits), X: int16(bits >> 16), Y: int16(bits >> 32)}.Encode()
}

// frameOf treats a malformed input as no input, as every peer then does.
func frameOf(in sim.Input) input.Frame {
	frame, _ := input.Decode(in)
	return frame
}
