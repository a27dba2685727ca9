// Package faulty has a counter that outlives its match, and no golden.
package faulty

import "github.com/samebits/samebits/sim"

var lastID int

type counter struct{ id int }

func (c *counter) Step(int, []sim.Input) { lastID++; c.id = lastID }
func (c *counter) State(w *sim.Writer)   { w.Int("id", c.id) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{Name: "counter", Ticks: 5, New: func(uint64) sim.Simulation { return new(counter) }}}
}
