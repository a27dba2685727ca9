// Package sizeofcost charges for memory by the size of a struct, whose padding is smaller on 32-bit targets.
package sizeofcost

import (
	"unsafe"

	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

type cell struct {
	Kind  uint8
	Value int64
}

type Game struct {
	Cells   []cell
	Charged int64
}

func (g *Game) Step(tick int, in []sim.Input) {
	if len(in[0]) > 0 && in[0][0]%4 == 0 {
		g.Cells = append(g.Cells, cell{in[0][0], int64(in[0][1])})
		g.Charged += int64(unsafe.Sizeof(cell{})) // FAULT
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "sizeofcost", Ticks: 600, Seed: 1, Players: 2,
		New: func(seed uint64) sim.Simulation { return &Game{} },
		Input: func(seed uint64, tick, player int) sim.Input {
			r := rng.ForEvent(seed, tick, uint64(player))
			return sim.Input{byte(r.IntN(256)), byte(r.IntN(256))}
		},
	}}
}
