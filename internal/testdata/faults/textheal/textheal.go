// Package textheal: a save as text rounds a float, and the next Step rounds the error away.
package textheal

import (
	"fmt"

	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

type Game struct{ X, Speed float64 }

func (g *Game) Step(tick int, in []sim.Input) {
	g.Speed += float64(int(in[0][0]) - 128)
	g.Speed = float64(int64(g.Speed*200)) / 256 // friction, kept to 256ths
	g.X += float64(g.Speed)
}

func (g *Game) MarshalBinary() ([]byte, error) {
	return fmt.Appendf(nil, "%v %f", g.X, g.Speed), nil // FAULT
}

func (g *Game) UnmarshalBinary(b []byte) error {
	_, err := fmt.Sscan(string(b), &g.X, &g.Speed)
	return err
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "textheal", Ticks: 600, Seed: 1,
		New: func(seed uint64) sim.Simulation { return &Game{} },
		Input: func(seed uint64, tick, player int) sim.Input {
			r := rng.ForEvent(seed, tick, uint64(player))
			return sim.Input{byte(r.IntN(256)), byte(r.IntN(256))}
		},
	}}
}
