// Package vetnames folds a map with three functions that have one body. The name of one says that it commutes.
package vetnames

import "github.com/samebits/samebits/sim"

type Game struct {
	Stock   map[int]int
	A, B, C int
}

func stir(h, v int) int   { return h*31 + v }
func mingle(h, v int) int { return h*31 + v }
func add(h, v int) int    { return h*31 + v }

func (g *Game) Step(int, []sim.Input) {
	for k := range g.Stock { // FAULT
		g.A = stir(g.A, k)
	}
	for k := range g.Stock { // FAULT
		g.B = mingle(g.B, k)
	}
	for k := range g.Stock { // FAULT
		g.C = add(g.C, k)
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{Name: "vetnames", Ticks: 600, Seed: 1, New: func(uint64) sim.Simulation {
		return &Game{Stock: map[int]int{1: 1, 2: 2, 3: 3, 4: 4, 5: 5}}
	}}}
}
