// Package peeker sorts its queue for a tidy State. A server that hashes nothing serves the queue in another order.
package peeker

import (
	"slices"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Queue  []uint32
	Served uint32
}

func (g *Game) Step(tick int, inputs []sim.Input) {
	g.Queue = append(g.Queue, script.Word(inputs)%1000)
	if tick%10 == 0 {
		g.Served, g.Queue = g.Served*31+g.Queue[0], g.Queue[1:]
	}
}

func (g *Game) State(w *sim.Writer) {
	slices.Sort(g.Queue) // FAULT
	w.Value("", g)
}

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "peeker", Ticks: 100, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return new(Game) },
	}}
}
