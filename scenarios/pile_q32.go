package scenarios

import (
	"github.com/samebits/samebits/fixed"
	"github.com/samebits/samebits/sim"
)

type vec32 = fixed.Vec2[fixed.Q32]

type fixedPile struct {
	bodies [pileBodies]fixedBody
}

type fixedBody struct {
	position, velocity vec32
	angle, spin        fixed.Q32 // spin is the speed of the rim
	radius             fixed.Q32
	inverseMass        fixed.Q32
}

type fixedContact struct {
	a, b    *fixedBody
	normal  vec32 // from a to b
	overlap fixed.Q32
}

func newFixedPile(seed uint64) sim.Simulation {
	p := new(fixedPile)
	for i := range p.bodies {
		x, y, size := pileDrop(seed, i)
		radius := thousandths(size)
		p.bodies[i] = fixedBody{
			position:    vec32{X: thousandths(x), Y: thousandths(y)},
			radius:      radius,
			inverseMass: fixed.OneQ32.Div(radius.Mul(radius)),
		}
	}
	return p
}

func thousandths(n int) fixed.Q32 { return fixed.Q32FromRatio(int64(n), 1000) }

// tilt returns a stick's axis as a number from -1 to 1.
func tilt(axis int16) fixed.Q32 { return fixed.Q32FromRatio(int64(axis), fullTilt) }

func (p *fixedPile) Step(_ int, inputs []sim.Input) {
	const dt = fixed.OneQ32 / pileRate
	for _, in := range inputs {
		if frame := frameOf(in); frame.Buttons.Has(action) {
			p.spray(vec32{X: tilt(frame.X) * pileHalfWidth}, tilt(frame.Y))
		}
	}
	for i := range p.bodies {
		p.bodies[i].velocity.Y -= pileGravity * dt
	}
	contacts := p.contacts()
	for range pilePasses {
		for i := range contacts {
			contacts[i].solve()
		}
	}
	for i := range p.bodies {
		b := &p.bodies[i]
		b.position = b.position.Add(b.velocity.Scale(dt))
		b.angle += b.spin.MulDiv(dt, b.radius)
	}
}

func (p *fixedPile) spray(nozzle vec32, slant fixed.Q32) {
	const reach = pileReach * fixed.OneQ32
	for i := range p.bodies {
		b := &p.bodies[i]
		if distance := b.position.Distance(nozzle); distance < reach {
			lift := (reach - distance) * pileFountain / (pileReach * pileRate)
			b.velocity = b.velocity.Add(vec32{X: lift.Mul(slant), Y: lift})
		}
	}
}

func (p *fixedPile) contacts() []fixedContact {
	const halfWidth = pileHalfWidth * fixed.OneQ32
	contacts := make([]fixedContact, 0, 3*pileBodies)
	pit := new(fixedBody) // nothing moves it
	for i := range p.bodies {
		b := &p.bodies[i]
		for _, side := range [...]fixedContact{
			{pit, b, vec32{Y: fixed.OneQ32}, b.radius - b.position.Y},
			{pit, b, vec32{X: fixed.OneQ32}, b.radius - halfWidth - b.position.X},
			{pit, b, vec32{X: -fixed.OneQ32}, b.radius - halfWidth + b.position.X},
		} {
			if side.overlap > 0 {
				contacts = append(contacts, side)
			}
		}
		for j := range i {
			a := &p.bodies[j]
			gap, touch := b.position.Sub(a.position), a.radius+b.radius
			if max(gap.X, -gap.X, gap.Y, -gap.Y) >= touch {
				continue
			}
			if distance := gap.Length(); 0 < distance && distance < touch {
				normal := vec32{X: gap.X.Div(distance), Y: gap.Y.Div(distance)}
				contacts = append(contacts, fixedContact{a, b, normal, touch - distance})
			}
		}
	}
	return contacts
}

// solve stops two bodies from closing, and lets friction turn their sliding into rolling.
func (c *fixedContact) solve() {
	a, b := c.a, c.b
	velocity := b.velocity.Sub(a.velocity)
	closing := c.overlap*pileSeparation - velocity.Dot(c.normal)
	if closing <= 0 {
		return
	}
	mass := fixed.OneQ32.Div(a.inverseMass + b.inverseMass)
	push := closing.Mul(mass)
	slip := c.normal.Cross(velocity) - a.spin - b.spin
	grip := (-slip.Mul(mass) / 3).Clamp(-push/2, push/2)

	impulse := c.normal.Scale(push).Add(c.normal.Perp().Scale(grip))
	a.hit(impulse.Neg(), grip)
	b.hit(impulse, grip)
}

func (b *fixedBody) hit(impulse vec32, grip fixed.Q32) {
	b.velocity = b.velocity.Add(impulse.Scale(b.inverseMass))
	b.spin -= 2 * grip.Mul(b.inverseMass)
}

func (p *fixedPile) State(w *sim.Writer) {
	for i := range w.Each("body", len(p.bodies)) {
		b := &p.bodies[i]
		w.Q32("x", b.position.X)
		w.Q32("y", b.position.Y)
		w.Q32("vx", b.velocity.X)
		w.Q32("vy", b.velocity.Y)
		w.Q32("angle", b.angle)
		w.Q32("spin", b.spin)
		w.Q32("radius", b.radius)
		w.Q32("inverseMass", b.inverseMass)
	}
}
