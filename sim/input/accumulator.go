package input

import (
	"fmt"
	"math"
	"slices"
)

// Accumulator folds the events between two ticks into one frame. The zero value is ready to use.
// It is not safe for concurrent use.
type Accumulator struct {
	held    Buttons
	pressed Buttons // since the last frame, even if released again
	x, y    axis
	queue   []Command
}

type axis struct {
	position int16
	motion   int64 // not yet sent
}

// Press records buttons going down. They are in the next frame even if they are released first,
// so a tap between two ticks is not lost.
func (a *Accumulator) Press(b Buttons) {
	a.held |= b
	a.pressed |= b
}

// Release records buttons going up.
func (a *Accumulator) Release(b Buttons) { a.held &^= b }

// SetAxes records the position of a stick or a cursor. It holds until the next call.
func (a *Accumulator) SetAxes(x, y int16) { a.x.position, a.y.position = x, y }

// Move records relative motion, as of a captured mouse. Its sum is added to the next frame's axes,
// and what does not fit in 16 bits goes into the frames after.
func (a *Accumulator) Move(dx, dy int) {
	a.x.motion += int64(dx)
	a.y.motion += int64(dy)
}

// Queue adds a command to the next frame that has room for it, after those queued before.
// It refuses more than [MaxArgs] arguments.
func (a *Accumulator) Queue(kind uint8, args ...int32) error {
	if len(args) > MaxArgs {
		return fmt.Errorf("input: a command has at most %d arguments, not %d: split it", MaxArgs, len(args))
	}
	a.queue = append(a.queue, Command{Kind: kind, Args: slices.Clone(args)})
	return nil
}

// Next returns the frame for one tick and starts on the next.
func (a *Accumulator) Next() Frame {
	f := Frame{Buttons: a.held | a.pressed, X: a.x.next(), Y: a.y.next()}
	a.pressed = 0
	for room := MaxSize - frameSize; len(a.queue) > 0 && a.queue[0].size() <= room; a.queue = a.queue[1:] {
		room -= a.queue[0].size()
		f.Commands = append(f.Commands, a.queue[0])
	}
	return f
}

func (a *axis) next() int16 {
	total := int64(a.position) + a.motion
	sent := min(max(total, math.MinInt16), math.MaxInt16)
	a.motion = total - sent
	return int16(sent)
}
