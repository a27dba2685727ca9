// Package drawtween: drawing between ticks moves the cart and puts it back inexactly.
package drawtween

import (
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

type Game struct{ Prev, X, Laps int32 }

func (g *Game) Step(tick int, in []sim.Input) {
	g.Prev = g.X
	g.X += int32(in[0][0] % 9)
	if g.X >= 500 {
		g.X, g.Prev, g.Laps = g.X-500, 0, g.Laps+1
	}
}

// Draw is called by the window once per frame; eighths is how far the frame is into the tick.
func (g *Game) Draw(eighths int32, blit func(x int32)) {
	rest := (g.X - g.Prev) * (8 - eighths)
	g.X -= rest / 8
	blit(g.X)
	g.X += (rest + 4) / 8 // FAULT
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "drawtween", Ticks: 600, Seed: 1,
		New:   func(seed uint64) sim.Simulation { return &Game{} },
		Peers: []sim.Peer{{Name: "window", Frame: func(s sim.Simulation, frame int) { s.(*Game).Draw(int32(frame%8), func(int32) {}) }}},
		Input: func(seed uint64, tick, player int) sim.Input {
			r := rng.ForEvent(seed, tick, uint64(player))
			return sim.Input{byte(r.IntN(256)), byte(r.IntN(256))}
		},
	}}
}
