// Package localplayer: a map trigger rewards whoever sits at this screen.
package localplayer

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

type Game struct {
	Gold  [2]int32
	Crate int32
	me    int `samebits:"-"` // differs between peers by design
}

func New(me int) *Game { return &Game{me: me} }

func (g *Game) Step(tick int, in []sim.Input) {
	in = script.Idle(in, 2)
	for p := range in {
		g.Gold[p] += int32(in[p][0] % 3)
		g.Crate += int32(in[p][1] % 2)
	}
	if g.Crate >= 40 {
		g.Crate = 0
		g.Gold[g.me] += 100 // FAULT
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "localplayer", Ticks: 600, Seed: 1, Players: 2,
		New:   func(seed uint64) sim.Simulation { return New(0) },
		Peers: []sim.Peer{{Name: "player 1", New: func(uint64) sim.Simulation { return New(1) }}},
		Input: func(seed uint64, tick, player int) sim.Input {
			r := rng.ForEvent(seed, tick, uint64(player))
			return sim.Input{byte(r.IntN(256)), byte(r.IntN(256))}
		},
	}}
}
