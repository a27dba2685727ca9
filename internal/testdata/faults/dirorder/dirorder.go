// Package dirorder: item ids follow the order in which the file system lists a folder.
package dirorder

import (
	"os"

	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

type Game struct {
	Worth []int64
	Purse int64
}

func Load(dir string) *Game {
	d, err := os.Open(dir)
	if err != nil {
		panic(err)
	}
	defer d.Close()
	names, _ := d.Readdirnames(-1) // FAULT
	g := &Game{}
	for _, n := range names {
		text, _ := os.ReadFile(dir + "/" + n)
		g.Worth = append(g.Worth, int64(len(text)))
	}
	return g
}

func (g *Game) Step(tick int, in []sim.Input) { g.Purse += g.Worth[int(in[0][0])%len(g.Worth)] }

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func Scenarios() []sim.Scenario {
	return []sim.Scenario{{
		Name: "dirorder", Ticks: 600, Seed: 1,
		New: func(seed uint64) sim.Simulation { return Load("../dirorder/testdata/items") },
		Input: func(seed uint64, tick, player int) sim.Input {
			r := rng.ForEvent(seed, tick, uint64(player))
			return sim.Input{byte(r.IntN(256)), byte(r.IntN(256))}
		},
	}}
}
