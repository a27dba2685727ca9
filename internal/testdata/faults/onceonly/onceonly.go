// Package onceonly: the engine allows one match in a process, and panics in New on the second.
package onceonly

import "github.com/samebits/samebits/sim"

var opened bool

// openAudio stands for an engine's once-per-process context.
func openAudio() {
	if opened {
		panic("context is already created") // FAULT
	}
	opened = true
}

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{Name: "onceonly", Ticks: 50, Seed: 1, New: func(uint64) sim.Simulation { openAudio(); return &game{} }}}
}

type game struct{ HP int32 }

func (g *game) Step(int, []sim.Input) { g.HP++ }
func (g *game) State(w *sim.Writer)   { w.Value("", g) }
