package divisions

import (
	"math"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	N, Danger, Shots int
	X, Y, Rate, Cell float64
	Units            []int
	U                uint8
}

func New() *Game { return &Game{Cell: 32} }

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func (g *Game) Step(int, []sim.Input) {
	g.faults()
	g.lookAlikes()
	g.manyWaysRound()
}

func (g *Game) faults() {
	multiplier := g.X / float64(g.Danger)
	g.N += int(float64(g.N) * multiplier)               // want float-to-int: at divisions.go:27
	g.N += int(math.Round(g.X / float64(len(g.Units)))) // want float-to-int: test the divisor
	g.N += int(share(g.X, g.Y) * 100)                   // want float-to-int
	g.Rate = g.X / (g.Y - 1)
	g.N += int(g.Rate) // want float-to-int: at divisions.go:31
	g.Shots++
	g.N += int(g.X / float64(g.Shots)) // want float-to-int
	if g.Y >= 0 {
		g.N += int(g.X / g.Y) // want float-to-int
	}
	if g.Y < 100 {
		g.N += int(g.X / g.Y) // want float-to-int
	}
	g.U = uint8(g.X / g.Y) // want float-to-uint
}

func share(part, whole float64) float64 { return part / whole }

func perTile(x, size float64) float64 { return x / size }

func (g *Game) lookAlikes() {
	g.N += int(g.X) + int(g.X/3) + int(g.X/g.Cell) + int(perTile(g.X, 16))
	g.N += int(g.X/float64(g.Danger+1)) + int(g.X/max(g.Y, 0.1))
	if g.Danger != 0 {
		g.N += int(g.X / float64(g.Danger))
	}
	if len(g.Units) > 0 && math.Abs(g.Y) > 1e-9 {
		g.N += int(g.X/float64(len(g.Units))) + int(g.X/g.Y)
	}
	y := g.Y
	if y == 0 {
		y = 1
	}
	g.N += int(g.X / y)
	if g.Y <= 0 {
		return
	}
	g.N += int(g.X/(2*g.Y)) + int(perTile(g.X, g.Y))
}

// Each way round the loop leads back to the same variable, so following every path to its range would never end.
func (g *Game) manyWaysRound() {
	scale := 1.0
	for i := 0; i < g.N; {
		i++
		switch i {
		case 0:
			continue
		case 1:
			continue
		case 2:
			continue
		case 3:
			continue
		case 4:
			continue
		case 5:
			continue
		case 6:
			continue
		case 7:
			continue
		case 8:
			continue
		case 9:
			continue
		case 10:
			continue
		case 11:
			continue
		case 12:
			continue
		case 13:
			continue
		case 14:
			continue
		case 15:
			continue
		case 16:
			continue
		case 17:
			continue
		case 18:
			continue
		case 19:
			continue
		}
		scale++
	}
	g.N += int(scale)
}
