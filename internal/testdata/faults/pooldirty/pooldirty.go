// Package pooldirty: a recycled arrow keeps a field from its last flight.
package pooldirty

import (
	"sync"

	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

type arrow struct{ Range, Burn int32 }

var arrows = sync.Pool{New: func() any { return new(arrow) }}

type Game struct {
	Flying []*arrow
	Damage int64
}

func (g *Game) Step(tick int, in []sim.Input) {
	a := arrows.Get().(*arrow) // FAULT
	a.Range = 1 + int32(in[0][0]%5)
	if in[0][1] < 8 {
		a.Burn = 7
	}
	g.Flying = append(g.Flying, a)
	left := g.Flying[:0]
	for _, a := range g.Flying {
		if a.Range--; a.Range > 0 {
			left = append(left, a)
			continue
		}
		g.Damage += int64(1 + a.Burn)
		arrows.Put(a)
	}
	g.Flying = left
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "pooldirty", Ticks: 600, Seed: 1,
		New: func(seed uint64) sim.Simulation { return &Game{} },
		Input: func(seed uint64, tick, player int) sim.Input {
			r := rng.ForEvent(seed, tick, uint64(player))
			return sim.Input{byte(r.IntN(256)), byte(r.IntN(256))}
		},
	}}
}
