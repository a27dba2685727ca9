// Package hiddenview: drawing fills a cache that Step trusts, and that State leaves out.
package hiddenview

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Pos, Reward int32

	nearest int32   `samebits:"-"` // 0 until it is needed
	sprites []int32 `samebits:"-"`
}

func (g *Game) nearestCoin() int32 {
	if g.nearest == 0 {
		g.nearest = 1 + g.Pos/16 // FAULT
	}
	return g.nearest
}

func (g *Game) Draw() { g.sprites = append(g.sprites[:0], g.Pos, g.nearestCoin()) }

func (g *Game) Step(tick int, in []sim.Input) {
	if g.Pos += int32(in[0][0] % 8); tick%50 == 0 {
		g.Reward += g.nearestCoin()
		g.nearest = 0
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "hiddenview", Ticks: 200, Seed: 1, Input: script.Input,
		Peers: []sim.Peer{{Name: "window", Frame: func(s sim.Simulation, _ int) { s.(*Game).Draw() }}},
		New:   func(uint64) sim.Simulation { return &Game{} },
	}}
}
