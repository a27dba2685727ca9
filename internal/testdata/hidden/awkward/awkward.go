// Package awkward holds games that are hard on a search: they crash, hang, exit, or ignore their inputs.
package awkward

import (
	"os"
	"time"

	"github.com/samebits/samebits/sim"
)

type game struct {
	A, B int32

	step func(g *game, in sim.Input) `samebits:"-"`
}

func (g *game) Step(_ int, in []sim.Input) { g.step(g, in[0]) }
func (g *game) State(w *sim.Writer)        { w.Value("", g) }

func play(name string, step func(*game, sim.Input)) sim.Scenario {
	return sim.Scenario{
		Name: name, Ticks: 40, Seed: 1,
		New:   func(uint64) sim.Simulation { return &game{step: step} },
		Input: func(_ uint64, tick, _ int) sim.Input { return sim.Input{byte(tick % 4), 1} },
	}
}

func buy(g *game, in sim.Input) {
	if len(in) != 2 {
		os.Exit(9) // no search may change the size
	}
	g.A += []int32{1, 2, 3, 4}[in[0]]
}

func crashes(g *game, in sim.Input) {
	switch g.A += int32(in[0]); in[1] {
	case 10:
		g.B += make([]int32, 200)[in[0]]
	case 20:
		for in[0] == 88 && g.B >= 0 {
			g.B &= 1
		}
	case 30:
		os.Exit(3)
	}
}

// oneLine spoils either of two fields.
func oneLine(g *game, in sim.Input) {
	switch in[1] {
	case 50:
		g.A = fit(in[0])
	case 60:
		g.B = fit(in[0])
	}
}

func fit(n byte) int32 {
	wide := int(n) << 30 >> 30 // FAULT
	return int32(wide)
}

func refuses(g *game, in sim.Input) {
	if g.A += int32(in[0]); in[1] > 3 {
		os.Exit(4)
	}
}

// stalls waits in the first process that plays it, as on a busy machine.
func stalls(g *game, in sim.Input) {
	if g.A += int32(in[0]); in[1] == 77 && os.Mkdir(os.Getenv("STALLED"), 0o777) == nil {
		time.Sleep(time.Hour)
	}
}

func Scenarios() []sim.Scenario {
	legal, mute := play("legal", buy), play("mute", func(g *game, _ sim.Input) { g.A++ })
	legal.LegalInput = func(_ int, raw sim.Input) sim.Input { return sim.Input{raw[0] % 4, raw[1]} }
	mute.Input = nil
	// One line panics both when a player has left, which only warns, and on a large byte.
	careless := play("careless", func(g *game, in sim.Input) { g.A += []int32{1, 2, 3, 4}[in[0]] })
	careless.Players = 2
	return []sim.Scenario{
		play("unguarded", buy), legal, play("crashes", crashes), play("one-line", oneLine), play("deaf", func(g *game, _ sim.Input) { g.A++ }), mute,
		careless, play("refuses", refuses), play("stalls", stalls),
	}
}
