// Package unsavedcache keeps a stale speed outside the saved fields, so a peer
// that loads a snapshot recomputes a fresher value than the host is using.
package unsavedcache

import (
	"encoding/json"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Tick  uint32
	Cargo int32
	Pos   int32

	speed int32 // zero means not worked out yet
}

func New(seed uint64) *Game { return &Game{Cargo: int32(seed % 5)} }

func (s *Game) Step(_ int, inputs []sim.Input) {
	input := script.Word(inputs)
	s.Tick++
	if s.Tick%70 == 0 {
		s.Cargo += 1 + int32(input%5) // FAULT: speed is not reset
	}
	if s.speed == 0 {
		s.speed = 100 - s.Cargo
	}
	if s.Tick%25 == 0 {
		s.Pos += s.speed
	}
}

func (s *Game) State(w *sim.Writer) {
	w.Uint32("Tick", s.Tick)
	w.Int32("Cargo", s.Cargo)
	w.Int32("Pos", s.Pos)
}

func (s *Game) MarshalBinary() ([]byte, error)    { return json.Marshal(s) }
func (s *Game) UnmarshalBinary(data []byte) error { return json.Unmarshal(data, s) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "unsavedcache", Ticks: 600, Seed: 1, Input: script.Input,
		New: func(seed uint64) sim.Simulation { return New(seed) },
	}}
}
