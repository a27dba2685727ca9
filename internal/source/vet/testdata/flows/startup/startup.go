// Package startup: tables are filled before the game starts, by code that it never calls.
package startup

import (
	"math"

	"flows/startup/kinds"
	_ "flows/startup/orcs"

	"github.com/samebits/samebits/sim"
)

type Game struct{ hp int }

var gravity, glow float64

func init() {
	for _, setting := range []*float64{&gravity} {
		*setting = math.Sin(1) // flows
	}
	glow = math.Sin(2) // harmless
}

func (g *Game) State(w *sim.Writer) { w.Int("hp", g.hp) }

func (g *Game) Step(int, []sim.Input) { g.hp += int(gravity + kinds.All[0].Speed + kinds.Hero().Speed) }
