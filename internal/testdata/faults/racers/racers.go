// Package racers: hits land in the order in which their goroutines finish.
package racers

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct{ HP int64 }

func (g *Game) Step(tick int, in []sim.Input) {
	hits := make(chan int64, 4)
	for i := range 4 {
		go func() { hits <- int64(in[0][i]) }() // FAULT
	}
	for range 4 {
		g.HP = g.HP*3%1_000_003 + <-hits
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "racers", Ticks: 2000, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return &Game{} },
	}}
}
