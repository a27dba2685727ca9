// Package selectready drains two queues with select; both are rarely ready together.
package selectready

import (
	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick uint32
	HP   int32
}

func New(seed uint64) *Game { return &Game{HP: 100 + int32(seed%10)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	heal, curse := make(chan int32, 1), make(chan int32, 1)
	if input%2 == 0 {
		heal <- 10
	}
	if s.Tick > 120 && input%6 == 0 {
		curse <- 2
	}
	for len(heal)+len(curse) > 0 {
		select { // FAULT
		case n := <-heal:
			s.HP += n
		case n := <-curse:
			s.HP /= n
		}
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "selectready", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
