package scenarios

import (
	"math"

	"github.com/samebits/samebits/sim"
)

// floatOrbits is written as a game would write it, on package math.
type floatOrbits struct {
	ships [orbitShips]floatShip
}

type floatShip struct{ x, y, vx, vy, heading float64 }

func newFloatOrbits(seed uint64) sim.Simulation {
	o := new(floatOrbits)
	for i := range o.ships {
		bearing, height := orbitLaunch(seed, i)
		angle, radius := float64(bearing)/1000, float64(height)/1000
		sin, cos := math.Sin(angle), math.Cos(angle)
		o.ships[i] = floatShip{x: radius * cos, y: radius * sin, vx: -orbitSpeed * sin, vy: orbitSpeed * cos, heading: angle}
	}
	return o
}

func (o *floatOrbits) Step(_ int, inputs []sim.Input) {
	const dt = 1.0 / orbitRate
	for i := range o.ships {
		s := &o.ships[i]
		for j := range i {
			other := &o.ships[j]
			dx, dy := other.x-s.x, other.y-s.y
			pull := math.Pow(dx*dx+dy*dy+0.25, -1.4) * orbitMass * dt
			s.vx, s.vy = s.vx+dx*pull, s.vy+dy*pull
			other.vx, other.vy = other.vx-dx*pull, other.vy-dy*pull
		}

		quarry := &o.ships[(i+1)%orbitShips]
		aimX, aimY := quarry.x-s.x, quarry.y-s.y
		if i < len(inputs) {
			frame := frameOf(inputs[i])
			aimX, aimY = float64(frame.X)/fullTilt, float64(frame.Y)/fullTilt
		}
		s.heading += math.Sin(math.Atan2(aimY, aimX)-s.heading) * orbitTurn * dt
		s.vx += math.Cos(s.heading) * orbitThrust * dt
		s.vy += math.Sin(s.heading) * orbitThrust * dt
	}
	for i := range o.ships {
		s := &o.ships[i]
		height := math.Sqrt(s.x*s.x + s.y*s.y + 1)
		fall := orbitGravity * dt / height
		air := math.Exp(-height/orbitAir) / 8
		drag := math.Exp(-air * dt)
		s.vx, s.vy = (s.vx-s.x*fall)*drag, (s.vy-s.y*fall)*drag
		s.x += s.vx * dt
		s.y += s.vy * dt
	}
}

func (o *floatOrbits) State(w *sim.Writer) { w.Value("ship", &o.ships) }
