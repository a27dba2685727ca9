package scenarios

import "github.com/samebits/samebits/sim/rng"

// Orbits: ships circle a planet, pull on each other and are slowed by its air. Players steer the
// first ships, and each of the others chases the next. The motion is chaotic, so the last bit of
// any Sqrt, Sin, Cos, Atan2, Exp or Pow soon moves them all. orbits_q32.go, orbits_float.go and
// orbits_ieee.go are the same game.
const (
	orbitShips   = 32
	orbitRate    = 20 // ticks a second
	orbitGravity = 4  // at any height, so that thrust never overcomes it
	orbitMass    = 8  // of a ship
	orbitSpeed   = 6  // at launch
	orbitThrust  = 1
	orbitTurn    = 3 // radians a second, at most
	orbitAir     = 3 // the height over which the air thins by a factor of e
)

// orbitLaunch returns where a ship starts, in thousandths of a radian and of a unit.
func orbitLaunch(seed uint64, ship int) (bearing, height int) {
	roll := rng.ForEvent(seed, 0, uint64(ship))
	return roll.IntN(6283), roll.Between(3000, 12000)
}
