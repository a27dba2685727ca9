// Package okpeers: drawing, a scratch buffer and a level are all kept out of play's way.
package okpeers

import (
	"encoding/json"
	"os"
	"strings"

	"faults/script"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	Pos [2]int32

	level   []string `samebits:"-"`
	me      int      `samebits:"-"`
	camera  int32    `samebits:"-"`
	scratch []int32  `samebits:"-"`
}

func New(me int) *Game {
	entries, _ := os.ReadDir("../crlfmap/testdata")                    // LOOKALIKE
	text, _ := os.ReadFile("../crlfmap/testdata/" + entries[0].Name()) // LOOKALIKE
	return &Game{me: me, level: strings.Fields(string(text))}
}

func (g *Game) Draw() { g.camera = (g.camera + g.Pos[g.me]) / 2 } // LOOKALIKE

func (g *Game) Step(tick int, in []sim.Input) {
	g.scratch = g.scratch[:0]
	for _, input := range script.Idle(in, 1) {
		g.scratch = append(g.scratch, int32(int(input[0])%len(g.level[tick%3])))
	}
	for player, move := range g.scratch {
		g.Pos[player] += move
	}
}

func (g *Game) Save() any                         { return g.Pos }
func (g *Game) Load(saved any)                    { g.Pos = saved.([2]int32) }
func (g *Game) MarshalBinary() ([]byte, error)    { return json.Marshal(g.Pos) }
func (g *Game) UnmarshalBinary(data []byte) error { return json.Unmarshal(data, &g.Pos) }

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "okpeers", Ticks: 200, Seed: 1, Input: script.Input, Players: 2,
		Peers: []sim.Peer{{Name: "player 1", New: func(uint64) sim.Simulation { return New(1) }, Frame: func(s sim.Simulation, _ int) { s.(*Game).Draw() }}},
		New:   func(uint64) sim.Simulation { return New(0) },
	}}
}
