// Package mergeload: loading a save over a running game merges maps in place of replacing them.
package mergeload

import (
	"faults/script"

	"encoding/json"

	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

type Game struct {
	Mines map[uint8]int32
	Score int64
}

func (g *Game) Step(tick int, in []sim.Input) {
	in = script.Idle(in, 2)
	g.Mines[in[0][0]%32] = int32(in[0][1])
	spot := in[1][0] % 32
	g.Score += int64(g.Mines[spot])
	delete(g.Mines, spot)
}

func (g *Game) MarshalBinary() ([]byte, error) { return json.Marshal(g) }

// UnmarshalBinary serves a joiner, and a running peer that is sent the host's state.
func (g *Game) UnmarshalBinary(b []byte) error {
	return json.Unmarshal(b, g) // FAULT
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "mergeload", Ticks: 600, Seed: 1, Players: 2,
		New: func(seed uint64) sim.Simulation { return &Game{Mines: map[uint8]int32{}} },
		Input: func(seed uint64, tick, player int) sim.Input {
			r := rng.ForEvent(seed, tick, uint64(player))
			return sim.Input{byte(r.IntN(256)), byte(r.IntN(256))}
		},
	}}
}
