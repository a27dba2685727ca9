// Package localzone reads the calendar day of an agreed timestamp in the host's zone.
package localzone

import (
	"time"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick  uint32
	Clock int64
	Day   int32
}

// New starts at 10:00 UTC, when most zones agree on the date.
func New(seed uint64) *Game { return &Game{Clock: 19800*86400 + 10*3600 + int64(seed%60)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	s.Clock += 100 + int64(input%40)
	s.Day = int32(time.Unix(s.Clock, 0).YearDay()) // FAULT
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "localzone", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
