package scenarios

import (
	"math"

	"github.com/samebits/samebits/sim"
)

// floatPile is written as a game would write it, with no care for what the compiler fuses.
type floatPile[F float32 | float64] struct {
	bodies [pileBodies]floatBody[F]
}

type floatBody[F float32 | float64] struct {
	x, y, vx, vy F
	angle, spin  F // spin is the speed of the rim
	radius       F
	inverseMass  F
}

type floatContact[F float32 | float64] struct {
	a, b    *floatBody[F]
	nx, ny  F // from a to b
	overlap F
}

func newFloatPile[F float32 | float64](seed uint64) sim.Simulation {
	p := new(floatPile[F])
	for i := range p.bodies {
		x, y, size := pileDrop(seed, i)
		radius := F(size) / 1000
		p.bodies[i] = floatBody[F]{x: F(x) / 1000, y: F(y) / 1000, radius: radius, inverseMass: 1 / (radius * radius)}
	}
	return p
}

func (p *floatPile[F]) Step(_ int, inputs []sim.Input) {
	const dt = 1.0 / pileRate
	for _, in := range inputs {
		if frame := frameOf(in); frame.Buttons.Has(action) {
			p.spray(F(frame.X)/fullTilt*pileHalfWidth, F(frame.Y)/fullTilt)
		}
	}
	for i := range p.bodies {
		p.bodies[i].vy -= F(pileGravity) / pileRate
	}
	contacts := p.contacts()
	for range pilePasses {
		for i := range contacts {
			contacts[i].solve()
		}
	}
	for i := range p.bodies {
		b := &p.bodies[i]
		b.x += b.vx * dt
		b.y += b.vy * dt
		b.angle += b.spin / b.radius * dt
	}
}

func (p *floatPile[F]) spray(nozzle, slant F) {
	for i := range p.bodies {
		b := &p.bodies[i]
		if distance := floatLength(b.x-nozzle, b.y); distance < pileReach {
			lift := (pileReach - distance) * pileFountain / (pileReach * pileRate)
			b.vx += lift * slant
			b.vy += lift
		}
	}
}

func (p *floatPile[F]) contacts() []floatContact[F] {
	contacts := make([]floatContact[F], 0, 3*pileBodies)
	pit := new(floatBody[F]) // nothing moves it
	for i := range p.bodies {
		b := &p.bodies[i]
		for _, side := range [...]floatContact[F]{
			{pit, b, 0, 1, b.radius - b.y},
			{pit, b, 1, 0, b.radius - pileHalfWidth - b.x},
			{pit, b, -1, 0, b.radius - pileHalfWidth + b.x},
		} {
			if side.overlap > 0 {
				contacts = append(contacts, side)
			}
		}
		for j := range i {
			a := &p.bodies[j]
			dx, dy, touch := b.x-a.x, b.y-a.y, a.radius+b.radius
			if dx*dx+dy*dy >= touch*touch {
				continue
			}
			if distance := floatLength(dx, dy); distance > 0 {
				contacts = append(contacts, floatContact[F]{a, b, dx / distance, dy / distance, touch - distance})
			}
		}
	}
	return contacts
}

// solve stops two bodies from closing, and lets friction turn their sliding into rolling.
func (c *floatContact[F]) solve() {
	a, b := c.a, c.b
	vx, vy := b.vx-a.vx, b.vy-a.vy
	closing := c.overlap*pileSeparation - (vx*c.nx + vy*c.ny)
	if closing <= 0 {
		return
	}
	mass := 1 / (a.inverseMass + b.inverseMass)
	push := closing * mass
	slip := vy*c.nx - vx*c.ny - a.spin - b.spin
	grip := min(max(-slip*mass/3, -push/2), push/2)

	px, py := c.nx*push-c.ny*grip, c.ny*push+c.nx*grip
	a.hit(-px, -py, grip)
	b.hit(px, py, grip)
}

func (b *floatBody[F]) hit(px, py, grip F) {
	b.vx += px * b.inverseMass
	b.vy += py * b.inverseMass
	b.spin -= 2 * grip * b.inverseMass
}

func floatLength[F float32 | float64](x, y F) F { return F(math.Sqrt(float64(x*x + y*y))) }

func (p *floatPile[F]) State(w *sim.Writer) {
	for i := range w.Each("body", len(p.bodies)) {
		b := &p.bodies[i]
		writeFloat(w, "x", b.x)
		writeFloat(w, "y", b.y)
		writeFloat(w, "vx", b.vx)
		writeFloat(w, "vy", b.vy)
		writeFloat(w, "angle", b.angle)
		writeFloat(w, "spin", b.spin)
		writeFloat(w, "radius", b.radius)
		writeFloat(w, "inverseMass", b.inverseMass)
	}
}

func writeFloat[F float32 | float64](w *sim.Writer, name string, value F) {
	if narrow, ok := any(value).(float32); ok {
		w.Float32(name, narrow)
	} else {
		w.Float64(name, float64(value))
	}
}
