// Package embedcrlf: a table that is embedded with CRLF has longer names.
package embedcrlf

import (
	_ "embed"
	"strings"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct{ Price int32 }

//go:embed items.txt
var items string

func (g *Game) Step(tick int, in []sim.Input) {
	names := strings.Split(items, "\n") // FAULT
	g.Price += int32(len(names[int(in[0][0])%3]))
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "embedcrlf", Ticks: 200, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return &Game{} },
	}}
}
