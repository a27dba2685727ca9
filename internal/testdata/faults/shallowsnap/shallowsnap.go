// Package shallowsnap has a snapshot that shares a slice with the live state.
package shallowsnap

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick uint32
	HP   []int32
}

func New(seed uint64) *Game { return &Game{HP: []int32{9000, 9000 + int32(seed%10)}} }

func (s *Game) Clone() *Game {
	c := *s // FAULT
	return &c
}

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if s.Tick > 135 && input%4 == 0 {
		s.HP[input>>8%2] -= 5
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func (s *Game) Save() any      { return s.Clone() }
func (s *Game) Load(saved any) { *s = *saved.(*Game).Clone() }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "shallowsnap", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
