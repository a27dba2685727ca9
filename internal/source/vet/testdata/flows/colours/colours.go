// Package colours: the standard library calls the methods of its own interfaces, wherever it finds them.
package colours

import (
	"image/color"
	"math"

	"github.com/samebits/samebits/sim"
)

type Game struct{ hp int }

type (
	team  struct{}
	heat  struct{}
	spark struct{}
	plain struct{}
)

func (g *Game) State(w *sim.Writer) { w.Int("hp", g.hp) }

func (g *Game) Step(tick int, _ []sim.Input) {
	g.hp += color.Palette{team{}, color.Black}.Index(color.White)
	g.hp += int(color.GrayModel.Convert(heat{}).(color.Gray).Y)
	_ = color.Palette{spark{}}

	model := color.AlphaModel
	if tick == 0 {
		model = plain{}
	}
	g.hp += int(model.Convert(color.Gray{uint8(math.Sin(1))}).(color.Alpha).A) // flows
}

func (team) RGBA() (r, g, b, a uint32)  { return uint32(math.Sin(2)), 0, 0, 0 } // flows
func (heat) RGBA() (r, g, b, a uint32)  { return uint32(math.Sin(3)), 0, 0, 0 } // flows
func (spark) RGBA() (r, g, b, a uint32) { return uint32(math.Sin(4)), 0, 0, 0 } // harmless

func (plain) Convert(color.Color) color.Color { return color.Alpha{} }
