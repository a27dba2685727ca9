// Package ranks has findings whose order a table of rules alone would get wrong.
package ranks

import (
	"go/printer"
	"io"
	"math"
	"math/rand"
	"os"
	"time"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	X, Y, Z               float64
	speed, thrust, engine float64
}

type Shader struct{ Game *Game }

func (g *Game) State(w *sim.Writer) {
	w.Float64("x", g.X)
	w.Float64("y", g.Y)
	w.Float64("z", g.Z)
}

func (g *Game) Step(tick int, _ []sim.Input) {
	g.engine = float64(time.Now().Unix()) // rank 4
	g.thrust += g.engine
	g.speed += g.thrust
	g.speed += rand.Float64() // rank 3
	g.X += g.speed
	g.Y = math.Sin(g.X)                 // rank 2
	g.Z = float64(len(os.Getenv("GO"))) // rank 1

	// By reflection the printer could write what it is given into the game, but that is only a guess.
	shader := &Shader{Game: g}
	_ = printer.Fprint(io.Discard, nil, []any{shader, rand.Int()}) // rank 5
}
