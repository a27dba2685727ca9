// Package hang has a scenario whose worker must be killed, just before its file is removed.
package hang

import (
	"time"

	"github.com/samebits/samebits/sim"
)

type game struct{ tick int }

func (g *game) Step(int, []sim.Input) {
	if g.tick++; g.tick == 3 {
		time.Sleep(time.Hour)
	}
}

func (g *game) State(w *sim.Writer) { w.Int("tick", g.tick) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{Name: "hang", Ticks: 5, New: func(uint64) sim.Simulation { return new(game) }}}
}
