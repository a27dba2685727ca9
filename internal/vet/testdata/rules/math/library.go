package library

import (
	"math"

	"github.com/samebits/samebits/sim"
)

var sines = func() (table [8]float64) {
	for i := range table {
		table[i] = math.Sin(float64(i)) // want math
	}
	return table
}()

type Game struct {
	X, Y float64
	Glow float64 `samebits:"-"`
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func (g *Game) Step(tick int, _ []sim.Input) {
	g.X = math.Pow(g.X, g.Y) // want math
	g.X += sines[tick%8]

	g.X = math.Sqrt(math.Abs(math.Floor(g.Y)))
	g.Glow = math.Cos(g.Y)
}

func (g *Game) Draw() float64 { return math.Sin(g.X) }
