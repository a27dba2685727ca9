// Package crlfmap: a level checked out with CRLF gains a column.
package crlfmap

import (
	"os"
	"strings"

	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

type Game struct {
	Rows        []string `samebits:"-"` // constant
	X, Y, Coins int32
}

func Load(path string) *Game {
	text, err := os.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return &Game{Rows: strings.Split(string(text), "\n")[:3]} // FAULT
}

func (g *Game) Step(tick int, in []sim.Input) {
	g.Y = (g.Y + int32(in[0][1]%2)) % 3
	g.X = (g.X + int32(in[0][0]%2)) % int32(len(g.Rows[g.Y]))
	if g.Rows[g.Y][g.X] == '$' {
		g.Coins++
	}
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "crlfmap", Ticks: 600, Seed: 1,
		New: func(seed uint64) sim.Simulation { return Load("../crlfmap/testdata/level.txt") },
		Input: func(seed uint64, tick, player int) sim.Input {
			r := rng.ForEvent(seed, tick, uint64(player))
			return sim.Input{byte(r.IntN(256)), byte(r.IntN(256))}
		},
	}}
}
