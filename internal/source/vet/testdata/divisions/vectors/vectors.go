// Package vectors divides once for the radar and once for a unit's heading, and both results are vectors.
package vectors

import "github.com/samebits/samebits/sim"

type Vec struct{ X, Y float64 }

type Game struct {
	Pos, Goal    Vec
	Column, Row  int
	Range, Width float64
	blip         Vec
}

func (g *Game) State(w *sim.Writer) { w.ValueExcept("", g, "blip") }

func (g *Game) Step(int, []sim.Input) {
	g.blip.X = g.Goal.X / (g.Range - g.Width)
	g.Column = int(g.Pos.X)

	heading := Vec{Y: g.Goal.Y / (g.Range - g.Width)}
	g.Pos.Y += heading.Y
	g.Row = int(g.Pos.Y) // want float-to-int: at vectors.go:21
}
