package memory

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	N     uint64
	X     float32
	Text  string
	Parts [4]byte
	Twin  [4]byte
	Cells [4]int32
}

func (g *Game) State(w *sim.Writer) { w.Value("", g) }

func packed(parts *[4]byte) uint32 { return *(*uint32)(unsafe.Pointer(parts)) }

func (g *Game) Step(int, []sim.Input) {
	g.N += uint64(uintptr(unsafe.Pointer(g)))          // want address
	g.N += uint64(reflect.ValueOf(g).Pointer() % 7)    // want address
	g.Text = fmt.Sprintf("%p", g)                      // want address
	g.N += uint64(*(*uint32)(unsafe.Pointer(&g.Twin))) // want raw-memory
	g.Parts = *(*[4]byte)(unsafe.Pointer(&g.X))        // want raw-memory

	g.N += uint64(*(*uint32)(unsafe.Pointer(&g.X)))
	g.N += uint64(*(*int32)(unsafe.Pointer(uintptr(unsafe.Pointer(&g.Cells)) + 4)))
	bytes := g.Parts[:]
	g.Text = *(*string)(unsafe.Pointer(&bytes))
	if packed(&g.Parts) == packed(&g.Twin) {
		g.Text = fmt.Sprintf("100%%proof %d", g.N)
	}
}
