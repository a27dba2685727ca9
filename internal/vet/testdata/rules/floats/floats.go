package floats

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
	X, Y, Limit float64
	Small       float32
	U           uint32
	B           uint8
	I           int32
	Glow        float64 `samebits:"-"`
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func lerp(a, b, t float64) float64 {
	return a + (b-a)*t // want fusion
}

func dot[T float32 | float64](a, b, c T) T {
	return a*b + c // want fusion
}

func product(a, b float64) float64 { return a * b }

func (g *Game) push(force float64) { g.Y += force }

func clamp(x, low, high float64) float64 { return min(max(x, low), high) }

func (g *Game) Step(tick int, _ []sim.Input) {
	g.X = lerp(g.X, g.Y, g.Limit)
	g.Small = dot(g.Small, g.Small, 3)
	g.Y += product(g.X, g.Limit) // want fusion
	g.X = math.Pow(g.X, g.Y)     // want math
	g.X += sines[tick%8]
	g.push(g.X * g.Limit)            // want fusion
	g.U = uint32(g.X)                // want float-to-uint
	g.B = uint8(min(g.X, 255))       // want float-to-uint
	g.B = uint8(max(g.X, 0))         // want float-to-uint
	g.B = uint8(clamp(g.X, -1, 255)) // want float-to-uint
	g.I = int32(g.X)                 // want float-to-int

	g.X = math.FMA(g.X, g.Y, g.Limit) + math.Sqrt(math.Abs(math.Floor(g.Y)))
	g.X += float64(g.Y * g.Limit)
	g.Glow = g.Glow*g.X + math.Cos(g.Y)
	g.B = uint8(min(max(g.X, 0), 255))
	g.B = uint8(clamp(g.X, 0, 1) * 255)
	g.U = uint32(math.Round(math.Max(0, math.Min(g.X, g.Limit))))
	g.I = int32(min(max(g.X, -1e6), 1e6))
	if g.Y >= 0 && g.Y < 256 {
		g.B = uint8(g.Y)
	}
	x := g.X
	if x < 0 {
		x = 0
	} else if x > 255 {
		x = 255
	}
	g.B = uint8(x)
}

func (g *Game) Draw() float64 { return g.X*g.Y + math.Sin(g.X) }
