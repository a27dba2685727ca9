// Package scenarios puts an unmodified float physics engine under samebits: a hundred boxes and
// circles tumble into a pit, and a player kicks them.
package scenarios

import (
	"github.com/ByteArena/box2d"

	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/input"
	"github.com/samebits/samebits/sim/rewind"
	"github.com/samebits/samebits/sim/rng"
)

const (
	bodyCount = 100
	halfWidth = 10 // of the pit, in metres
	depth     = 40

	kick input.Buttons = 1 // X picks a body, and Y says how far to the side
)

// Scenarios asks for the same bits on every target, which only a pinned build gives.
func Scenarios() []sim.Scenario {
	return []sim.Scenario{{Name: "pile", Ticks: 600, Seed: 1, New: newPile, Input: kickNowAndThen}}
}

func kickNowAndThen(seed uint64, tick, _ int) sim.Input {
	var frame input.Frame
	if roll := rng.ForEvent(seed, tick); roll.Chance(1, 20) {
		frame = input.Frame{Buttons: kick, X: int16(roll.IntN(bodyCount)), Y: int16(roll.Between(-100, 100))}
	}
	return frame.Encode()
}

type pile struct {
	world  box2d.B2World
	bodies []*box2d.B2Body
}

func newPile(seed uint64) sim.Simulation {
	p := &pile{world: box2d.MakeB2World(box2d.MakeB2Vec2(0, -10))}
	p.addWall(0, -1, halfWidth+2, 1)
	p.addWall(-halfWidth-1, depth/2, 1, depth/2)
	p.addWall(halfWidth+1, depth/2, 1, depth/2)

	roll := rng.New(seed)
	thousandths := func(low, high int) float64 { return float64(roll.Between(low, high)) / 1000 }
	for i := range bodyCount {
		left, bottom := (i%10-5)*1700, (i/10+1)*1700
		def := box2d.MakeB2BodyDef()
		def.Type = box2d.B2BodyType.B2_dynamicBody
		def.Position.Set(thousandths(left+750, left+950), thousandths(bottom, bottom+200))
		def.Angle, def.AngularVelocity = thousandths(-3000, 3000), thousandths(-2000, 2000)
		body := p.world.CreateBody(&def)
		if i%3 == 0 {
			circle := box2d.MakeB2CircleShape()
			circle.M_radius = thousandths(300, 500)
			attach(body, &circle)
		} else {
			attach(body, box(thousandths(300, 500), thousandths(300, 500)))
		}
		p.bodies = append(p.bodies, body)
	}
	return p
}

func (p *pile) addWall(x, y, halfX, halfY float64) {
	def := box2d.MakeB2BodyDef()
	def.Position.Set(x, y)
	attach(p.world.CreateBody(&def), box(halfX, halfY))
}

func box(halfX, halfY float64) *box2d.B2PolygonShape {
	shape := box2d.MakeB2PolygonShape()
	shape.SetAsBox(halfX, halfY)
	return &shape
}

func attach(body *box2d.B2Body, shape box2d.B2ShapeInterface) {
	def := box2d.MakeB2FixtureDef()
	def.Shape, def.Density, def.Friction = shape, 1, 0.5
	// MakeB2FixtureDef leaves the filter zero, which a contact filter reads as "touch nothing".
	def.Filter = box2d.MakeB2Filter()
	body.CreateFixtureFromDef(&def)
}

func (p *pile) Step(_ int, inputs []sim.Input) {
	if frame, _ := input.Decode(inputs[0]); frame.Buttons.Has(kick) {
		body := p.bodies[uint16(frame.X)%bodyCount]
		body.ApplyLinearImpulseToCenter(box2d.MakeB2Vec2(float64(frame.Y)/25, 6), true)
	}
	p.world.Step(1.0/60, 8, 3)
}

// Save gives the engine rollback. It has no snapshots, and its getters don't show its contacts or its tree.
func (p *pile) Save() any {
	snapshot, err := rewind.Save(p)
	if err != nil {
		panic(err)
	}
	return snapshot
}

func (p *pile) Load(saved any) { saved.(*rewind.Snapshot).Load() }

// State lists what matters. Walking the engine by reflection would take in its timers and pools.
func (p *pile) State(w *sim.Writer) {
	for i := range w.Each("body", len(p.bodies)) {
		body := p.bodies[i]
		position, velocity := body.GetPosition(), body.GetLinearVelocity()
		w.Float64("x", position.X)
		w.Float64("y", position.Y)
		w.Float64("angle", body.GetAngle())
		w.Float64("vx", velocity.X)
		w.Float64("vy", velocity.Y)
		w.Float64("spin", body.GetAngularVelocity())
		w.Bool("awake", body.IsAwake())
	}
}
