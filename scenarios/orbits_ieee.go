package scenarios

import (
	"math"

	"github.com/samebits/samebits/ieee"
	"github.com/samebits/samebits/sim"
)

// ieeeOrbits is floatOrbits made portable: it calls package ieee, and rounds each product that may meet a sum.
type ieeeOrbits struct {
	ships [orbitShips]floatShip
}

func newIEEEOrbits(seed uint64) sim.Simulation {
	o := new(ieeeOrbits)
	for i := range o.ships {
		bearing, height := orbitLaunch(seed, i)
		angle, radius := float64(bearing)/1000, float64(height)/1000
		sin, cos := ieee.Sincos(angle)
		o.ships[i] = floatShip{
			x: float64(radius * cos), y: float64(radius * sin),
			vx: float64(-orbitSpeed * sin), vy: float64(orbitSpeed * cos), heading: angle,
		}
	}
	return o
}

func (o *ieeeOrbits) Step(_ int, inputs []sim.Input) {
	const dt = 1.0 / orbitRate
	for i := range o.ships {
		s := &o.ships[i]
		for j := range i {
			other := &o.ships[j]
			dx, dy := other.x-s.x, other.y-s.y
			pull := ieee.Pow(float64(dx*dx)+float64(dy*dy)+0.25, -1.4) * orbitMass * dt
			px, py := float64(dx*pull), float64(dy*pull)
			s.vx, s.vy, other.vx, other.vy = s.vx+px, s.vy+py, other.vx-px, other.vy-py
		}

		quarry := &o.ships[(i+1)%orbitShips]
		aimX, aimY := quarry.x-s.x, quarry.y-s.y
		if i < len(inputs) {
			frame := frameOf(inputs[i])
			aimX, aimY = float64(frame.X)/fullTilt, float64(frame.Y)/fullTilt
		}
		s.heading += float64(ieee.Sin(ieee.Atan2(aimY, aimX)-s.heading) * orbitTurn * dt)
		sin, cos := ieee.Sincos(s.heading)
		s.vx += float64(cos * orbitThrust * dt)
		s.vy += float64(sin * orbitThrust * dt)
	}
	for i := range o.ships {
		s := &o.ships[i]
		height := math.Sqrt(float64(s.x*s.x) + float64(s.y*s.y) + 1)
		fall := orbitGravity * dt / height
		air := ieee.Exp(-height/orbitAir) / 8
		drag := ieee.Exp(-air * dt)
		s.vx, s.vy = float64((s.vx-float64(s.x*fall))*drag), float64((s.vy-float64(s.y*fall))*drag)
		s.x += float64(s.vx * dt)
		s.y += float64(s.vy * dt)
	}
}

func (o *ieeeOrbits) State(w *sim.Writer) { w.Value("ship", &o.ships) }
