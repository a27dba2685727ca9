// Package okanyglobal is deterministic: a package variable that is only read shares an interface field
// with a value that is written.
package okanyglobal

import (
	"github.com/samebits/samebits/sim"
)

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{Name: "okanyglobal", Ticks: 600, Seed: 1, New: func(uint64) sim.Simulation { return &game{} }}}
}

type stats struct{ cost int32 }
type unit struct{ hp int32 }
type action struct{ value any }

var worker = &stats{cost: 3} // never written

type game struct {
	u     unit
	spent int32
	next  action `samebits:"-"`
}

func (g *game) Step(tick int, _ []sim.Input) {
	g.next = action{&g.u}
	if tick%2 == 0 {
		g.next = action{worker}
	}
	g.do()
}

func (g *game) do() {
	switch v := g.next.value.(type) {
	case *stats:
		g.spent += v.cost
	case *unit:
		v.hp++ // LOOKALIKE
	}
}

func (g *game) State(w *sim.Writer) { w.Int32("hp", g.u.hp); w.Int32("spent", g.spent) }
