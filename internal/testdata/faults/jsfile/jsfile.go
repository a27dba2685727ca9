// Package jsfile: the browser's build has a file of its own, which caps the crowd lower.
package jsfile

import "github.com/samebits/samebits/sim"

type Game struct{ Crowd int32 }

func (g *Game) Step(int, []sim.Input) { g.Crowd = min(g.Crowd+1, mostCrowd()) }

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{Name: "jsfile", Ticks: 100, New: func(uint64) sim.Simulation { return &Game{} }}}
}
