// Package interned: names get their numbers in a package's table, which a new process has yet to fill.
package interned

import (
	"encoding/json"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Held  int32
	Power int64
}

var numbers = map[uint32]int32{}

func number(name uint32) int32 {
	if _, known := numbers[name]; !known {
		numbers[name] = int32(len(numbers)) // FAULT
	}
	return numbers[name]
}

func (g *Game) Step(tick int, in []sim.Input) {
	g.Held = number(uint32(tick) % 7)
	g.Power += int64(g.Held) * int64(in[0][0])
}

func (g *Game) MarshalBinary() ([]byte, error)    { return json.Marshal(g) }
func (g *Game) UnmarshalBinary(data []byte) error { return json.Unmarshal(data, g) }

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "interned", Ticks: 200, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return &Game{} },
	}}
}
