// Package complexmul turns a heading by a complex product, which is fused inside whatever conversion wraps it.
package complexmul

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Heading, At complex128
}

const (
	left  = complex(0.96, 0.28)
	right = complex(0.96, -0.28)
)

func (g *Game) Step(_ int, inputs []sim.Input) {
	turn := left
	if script.Word(inputs)%2 == 0 {
		turn = right
	}
	g.Heading = complex128(g.Heading * turn) // FAULT
	g.At += g.Heading
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "complexmul", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return &Game{Heading: 1} },
	}}
}
