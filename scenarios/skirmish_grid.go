package scenarios

import (
	"slices"

	"github.com/samebits/samebits/fixed"
	"github.com/samebits/samebits/sim/rng"
)

const gridSize = 32

// grid has a bit for each cell that is rock, and a word for each row.
type grid [gridSize]uint32

type cell struct{ X, Y int8 }

// Headings, in the order that the search tries them.
const (
	nowhere = iota
	north
	east
	south
	west
)

// newGrid leaves every fourth row and column open, so that all open cells are connected.
func newGrid(roll rng.Rand) grid {
	var g grid
	for top := 1; top < gridSize; top += 4 {
		for left := 1; left < gridSize; left += 4 {
			width, height := roll.IntN(4), roll.IntN(4)
			for y := top; y < top+height; y++ {
				g[y] |= (1<<width - 1) << left
			}
		}
	}
	return g
}

func cellAt(p vec16) cell { return cell{int8(p.X >> 16), int8(p.Y >> 16)} }

func (c cell) corner() vec16 {
	return vec16{X: fixed.Q16FromInt(int(c.X)), Y: fixed.Q16FromInt(int(c.Y))}
}

func (c cell) center() vec16 { return c.corner().Add(vec16{X: fixed.HalfQ16, Y: fixed.HalfQ16}) }

func (c cell) index() int { return int(c.Y)*gridSize + int(c.X) }

func (c cell) toward(heading uint8) cell {
	switch heading {
	case north:
		c.Y--
	case east:
		c.X++
	case south:
		c.Y++
	case west:
		c.X--
	}
	return c
}

func (c cell) stepsTo(other cell) int {
	dx, dy := int(c.X-other.X), int(c.Y-other.Y)
	return max(dx, -dx) + max(dy, -dy)
}

func (g *grid) isOpen(c cell) bool {
	return within(int32(c.X), gridSize) && within(int32(c.Y), gridSize) && g[c.Y]>>c.X&1 == 0
}

// blocks reports whether a circle touches a rock or the edge of the map.
func (g *grid) blocks(body fixed.Circle[fixed.Q16]) bool {
	reach := vec16{X: body.Radius, Y: body.Radius}
	first, last := cellAt(body.Center.Sub(reach)), cellAt(body.Center.Add(reach))
	for y := first.Y; y <= last.Y; y++ {
		for x := first.X; x <= last.X; x++ {
			c := cell{x, y}
			if !g.isOpen(c) && body.OverlapsBox(fixed.Box2[fixed.Q16]{Min: c.corner(), Max: cell{x + 1, y + 1}.corner()}) {
				return true
			}
		}
	}
	return false
}

// route returns the headings of a shortest path, or none if there is no path. It is A*, with
// every tie settled: the next cell is the one with the shortest estimate of the whole path, then
// the one nearest the goal, then the northernmost, then the westernmost. Of two equally short ways
// into a cell, the first found stays.
func (g *grid) route(start, goal cell) []uint8 {
	const cells = gridSize * gridSize
	var visits [cells]struct {
		steps   int16 // from the start, plus one: 0 is a cell not yet seen
		heading uint8
		from    cell
	}
	var open []int // ascending; no two cells rank the same
	reach := func(c, from cell, heading uint8, steps int16) {
		v := &visits[c.index()]
		if v.steps != 0 && v.steps <= steps {
			return
		}
		v.steps, v.heading, v.from = steps, heading, from
		left := c.stepsTo(goal)
		rank := ((int(steps)+left)*2*gridSize+left)*cells + c.index()
		at, _ := slices.BinarySearch(open, rank)
		open = slices.Insert(open, at, rank)
	}

	reach(start, start, nowhere, 1)
	for len(open) > 0 {
		here := cell{int8(open[0] % gridSize), int8(open[0] % cells / gridSize)}
		open = open[1:]
		if here == goal {
			headings := make([]uint8, visits[goal.index()].steps-1)
			for i := range slices.Backward(headings) {
				headings[i], here = visits[here.index()].heading, visits[here.index()].from
			}
			return headings
		}
		for heading := uint8(north); heading <= west; heading++ {
			if next := here.toward(heading); g.isOpen(next) {
				reach(next, here, heading, visits[here.index()].steps+1)
			}
		}
	}
	return nil
}
