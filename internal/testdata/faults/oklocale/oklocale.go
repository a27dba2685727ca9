// Package oklocale is the decimal-comma fault of C and C# games tried in Go,
// where strconv and fmt take no notice of the locale.
package oklocale

import (
	"fmt"
	"strconv"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick  uint32
	Range float64
}

func New(seed uint64) *Game { return &Game{Range: float64(seed % 7)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	v, _ := strconv.ParseFloat(fmt.Sprintf("%.3f", float64(input%9999)/7), 64) // LOOKALIKE
	s.Range += v
}

func (s *Game) State(w *sim.Writer) { w.Value("", s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "oklocale", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
