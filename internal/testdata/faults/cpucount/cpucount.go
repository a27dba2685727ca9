// Package cpucount splits a float sum into one share per processor.
package cpucount

import (
	"runtime"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick  uint32
	Heat  float64
	Cells [32]float64
}

func New(seed uint64) *Game { return &Game{Cells: [32]float64{float64(seed % 9)}} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	v := float64(input >> 8 % 1000)
	if s.Tick > 200 {
		v /= 7
	}
	s.Cells[input%32] = v
	shares := make([]float64, runtime.GOMAXPROCS(0)) // FAULT
	for i, c := range s.Cells {
		shares[i%len(shares)] += c
	}
	s.Heat = 0
	for _, p := range shares {
		s.Heat += p
	}
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "cpucount", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
