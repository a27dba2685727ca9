// Package gobmap: a checksum of the world comes from gob, which writes a map in any order.
package gobmap

import (
	"encoding/gob"
	"hash/crc32"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct{ Seal uint32 }

var prices = map[string]int32{"axe": 3, "bow": 5}

func (g *Game) Step(tick int, in []sim.Input) {
	if g.Seal += script.Word(in); tick == 30 {
		sum := crc32.NewIEEE()
		gob.NewEncoder(sum).Encode(prices) // FAULT
		g.Seal ^= sum.Sum32()
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "gobmap", Ticks: 200, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return &Game{} },
	}}
}
