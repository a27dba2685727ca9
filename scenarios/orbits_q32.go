package scenarios

import (
	"github.com/samebits/samebits/fixed"
	"github.com/samebits/samebits/sim"
)

type fixedOrbits struct {
	ships [orbitShips]fixedShip
}

type fixedShip struct {
	position, velocity vec32
	heading            fixed.Q32
}

func newFixedOrbits(seed uint64) sim.Simulation {
	o := new(fixedOrbits)
	for i := range o.ships {
		bearing, height := orbitLaunch(seed, i)
		angle := thousandths(bearing)
		up := facing(angle)
		o.ships[i] = fixedShip{up.Scale(thousandths(height)), up.Perp().Scale(orbitSpeed * fixed.OneQ32), angle}
	}
	return o
}

func facing(angle fixed.Q32) vec32 { return vec32{X: angle.Cos(), Y: angle.Sin()} }

func (o *fixedOrbits) Step(_ int, inputs []sim.Input) {
	const one, dt = fixed.OneQ32, fixed.OneQ32 / orbitRate
	for i := range o.ships {
		s := &o.ships[i]
		for j := range i {
			other := &o.ships[j]
			gap := other.position.Sub(s.position)
			pull := gap.Scale((gap.LengthSquared() + one/4).Pow(-one * 14 / 10).Mul(orbitMass * dt))
			s.velocity, other.velocity = s.velocity.Add(pull), other.velocity.Sub(pull)
		}

		aim := o.ships[(i+1)%orbitShips].position.Sub(s.position)
		if i < len(inputs) {
			frame := frameOf(inputs[i])
			aim = vec32{X: tilt(frame.X), Y: tilt(frame.Y)}
		}
		s.heading += (aim.Y.Atan2(aim.X) - s.heading).Sin().Mul(orbitTurn * dt)
		s.velocity = s.velocity.Add(facing(s.heading).Scale(orbitThrust * dt))
	}
	for i := range o.ships {
		s := &o.ships[i]
		height := (s.position.LengthSquared() + one).Sqrt()
		fall := (orbitGravity * dt).Div(height)
		air := (-height / orbitAir).Exp() / 8
		drag := (-air.Mul(dt)).Exp()
		s.velocity = s.velocity.Sub(s.position.Scale(fall)).Scale(drag)
		s.position = s.position.Add(s.velocity.Scale(dt))
	}
}

func (o *fixedOrbits) State(w *sim.Writer) { w.Value("ship", &o.ships) }
