// Package returned: functions and interfaces come back out of the standard library, and are called.
package returned

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"math"
	"reflect"
	"slices"
	"sync"

	"github.com/samebits/samebits/sim"
)

type Game struct {
	hp     int
	order  []int
	timers map[int]func()
	rules  sync.Map
	orders chan func(int16)
}

type (
	system interface{ update(*Game) }
	trap   interface{ spring(*Game) }
	wind   struct{}
	pit    struct{}
	calm   struct{}
)

var systems = []system{wind{}}

func (g *Game) State(w *sim.Writer) { w.Int("hp", g.hp) }

func (g *Game) Step(tick int, _ []sim.Input) {
	g.timers[0] = func() {
		g.hp += int(math.Sin(1)) // flows
	}
	for timer := range maps.Values(g.timers) {
		timer()
	}

	g.rules.Store(0, func() float64 {
		return math.Sin(2) // flows
	})
	rule, _ := g.rules.Load(0)
	g.hp += int(rule.(func() float64)())

	g.orders <- func(int16) {
		g.hp += int(math.Sin(8)) // flows
	}
	for order := range g.orders {
		order(0)
	}

	g.hp += int(poolOf(func() any {
		return math.Sin(9) // flows
	}).Get().(float64))

	g.run(calm{})
	for _, s := range slices.Backward(systems) {
		g.run(s)
	}

	var found trap = calm{}
	errors.As(fmt.Errorf("moving: %w", pit{}), &found)
	found.spring(g)

	turns := slices.Values(g.order)
	if tick == 0 {
		turns = func(func(int) bool) {}
	}
	for range turns {
		g.hp += int(math.Sin(3)) // flows
	}

	g.hp += len(slices.Collect(g.allRolls()))

	reflect.ValueOf(func(uint8) {
		g.hp += int(math.Sin(4)) // flows
	}).Call([]reflect.Value{reflect.ValueOf(uint8(0))})
}

func (g *Game) run(s system) { s.update(g) }

func poolOf(create func() any) *sync.Pool { return &sync.Pool{New: create} }

func (g *Game) allRolls() iter.Seq[int8] {
	if g.hp == 0 {
		return func(func(int8) bool) {}
	}
	return rolls()
}

func rolls() iter.Seq[int8] {
	return func(yield func(int8) bool) {
		yield(int8(math.Sin(5))) // flows
	}
}

func (wind) update(g *Game) { g.hp += int(math.Sin(6)) } // flows
func (pit) spring(g *Game)  { g.hp += int(math.Sin(7)) } // flows
func (pit) Error() string   { return "a pit" }
func (calm) update(*Game)   {}
func (calm) spring(*Game)   {}
