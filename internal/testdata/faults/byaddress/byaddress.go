// Package byaddress: an engine reports contacts in the order of the bodies' addresses.
package byaddress

import (
	"maps"
	"slices"
	"unsafe"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type body struct {
	Mass int64
	_    [200]byte
}

type Game struct {
	Bodies []*body
	Damage int64
}

// contacts stands for the engine.
func contacts(bodies []*body, report func(*body)) {
	byAddress := map[uintptr]*body{}
	for _, b := range bodies {
		byAddress[uintptr(unsafe.Pointer(b))] = b // FAULT
	}
	for _, address := range slices.Sorted(maps.Keys(byAddress)) {
		report(byAddress[address])
	}
}

func (g *Game) Step(tick int, in []sim.Input) {
	g.Bodies = append(g.Bodies[max(0, len(g.Bodies)-5):], &body{Mass: int64(in[0][0])})
	contacts(g.Bodies, func(b *body) { g.Damage = g.Damage*3%1_000_003 + b.Mass })
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "byaddress", Ticks: 2000, Seed: 1, Input: script.Input,
		New: func(uint64) sim.Simulation { return &Game{} },
	}}
}
