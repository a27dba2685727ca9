package scenarios

import "github.com/samebits/samebits/sim/rng"

// The pile: discs fall into a pit, collide and roll, and each player aims a fountain from the
// floor. pile_q32.go and pile_float.go are the same game in metres and seconds.
const (
	pileBodies     = 100
	pileRate       = 60 // ticks a second
	pileHalfWidth  = 10
	pileGravity    = 10
	pileFountain   = 60 // its acceleration, at the nozzle
	pileReach      = 3  // of a fountain
	pileSeparation = 12 // the speed at which bodies part, for each metre of overlap
	pilePasses     = 3  // of the solver over all contacts
)

// pileDrop returns where a body starts, and its radius, in millimetres.
func pileDrop(seed uint64, body int) (x, y, radius int) {
	const columns, spacing = 10, 1500
	roll := rng.ForEvent(seed, 0, uint64(body))
	x = (body%columns-columns/2)*spacing + roll.Between(600, 900)
	y = (body/columns+1)*spacing + roll.Between(0, 300)
	return x, y, roll.Between(350, 550)
}
