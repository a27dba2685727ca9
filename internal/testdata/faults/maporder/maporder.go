// Package maporder attacks the weakest unit; a tie goes to whichever the map yields first.
package maporder

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick   uint32
	Target int32
	HP     map[int32]int32
}

func New(seed uint64) *Game {
	return &Game{HP: map[int32]int32{1: 50 + int32(seed%5), 2: 100, 3: 200, 4: 300}}
}

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if s.Tick == 170 { // two identical recruits
		s.HP[5], s.HP[6] = 10, 10
	}
	s.HP[4] += int32(input % 2)
	best := int32(1 << 30)
	for id, hp := range s.HP { // FAULT
		if hp < best {
			best, s.Target = hp, id
		}
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "maporder", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
