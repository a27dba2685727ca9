// Package receivers: encoders and decoders use more of a value than its data.
package receivers

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"math"
	"sync"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	hp       int
	settings settings
	level    *bytes.Reader
	visited  sync.Map
}

type (
	settings struct {
		scale float64
		size  int
	}
	shape  interface{ area() float64 }
	circle struct{}
	square struct{ Side float64 }
	point  struct{}
	zone   struct{ shape shape }
	spot   struct{ x float64 }
)

func (g *Game) State(w *sim.Writer) { w.Int("hp", g.hp) }

func (g *Game) Step(int, []sim.Input) {
	g.settings.scale = math.Sin(1) // flows
	json.Unmarshal([]byte("1"), &g.settings)
	g.hp += g.settings.size

	text, _ := json.Marshal(zone{circle{}})
	g.hp += len(text)

	var saved bytes.Buffer
	var from, to shape = square{}, point{}
	gob.NewEncoder(&saved).Encode(&from)
	gob.NewDecoder(&saved).Decode(&to)
	g.hp += int(to.area())

	binary.Read(g.level, binary.BigEndian, make([]byte, int(math.Sin(2)))) // flows
	g.hp += g.level.Len()

	g.visited.Store([2]spot{{math.Sin(3)}}, true) // flows
	if _, ok := g.visited.Load([2]spot{}); ok {
		g.hp++
	}
}

func (s *settings) UnmarshalJSON(text []byte) error {
	s.size = int(s.scale) * len(text)
	return nil
}

func (z zone) MarshalJSON() ([]byte, error) { return json.Marshal(z.shape.area()) }

func (circle) area() float64 { return math.Sin(4) } // flows
func (square) area() float64 { return math.Sin(5) } // flows
func (point) area() float64  { return 0 }
