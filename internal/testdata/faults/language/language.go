// Package language: the number of letters in a translated name seeds a roll.
package language

import (
	"os"
	"strings"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct{ Roll uint32 }

func (g *Game) Step(tick int, in []sim.Input) {
	name := "sword"
	if strings.HasPrefix(os.Getenv("LANG"), "tr_") { // FAULT
		name = "kılıç"
	}
	if g.Roll += script.Word(in); tick == 40 {
		g.Roll *= uint32(len(name))
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "language", Ticks: 200, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return &Game{} },
	}}
}
