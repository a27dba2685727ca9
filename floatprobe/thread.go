package floatprobe

import (
	"errors"
	"fmt"
	"math"
)

// Rounding is the direction in which a thread rounds inexact results.
type Rounding string

// The rounding modes. Go assumes ToNearest.
const (
	ToNearest  Rounding = "nearest"
	TowardZero Rounding = "toward-zero"
	Upward     Rounding = "upward"
	Downward   Rounding = "downward"
)

// The faults that [CheckThread] reports. Test for them with [errors.Is]: a thread can have both.
var (
	ErrRoundingMode = errors.New("this thread does not round floats to nearest")
	ErrFlushToZero  = errors.New("this thread flushes subnormal floats to zero")

	errBothModes = fmt.Errorf("%w, and %w", ErrRoundingMode, ErrFlushToZero)
)

// CheckThread returns an error if the calling thread's rounding mode or handling of subnormals is
// no longer the default, as happens when a graphics driver or an audio library changes it.
// It takes a few nanoseconds and never allocates, so call it on every tick.
//
// Goroutines move between threads. Run the simulation under [runtime.LockOSThread] for the answer
// to hold until the next call into C.
func CheckThread() error {
	rounding, flushes := threadMode()
	switch {
	case rounding != ToNearest && flushes:
		return errBothModes
	case rounding != ToNearest:
		return ErrRoundingMode
	case flushes:
		return ErrFlushToZero
	}
	return nil
}

func threadMode() (rounding Rounding, flushes bool) {
	const threeQuarterULP = 0x1.8p-53
	roundsUp := sum(1, threeQuarterULP) > 1
	roundsDown := sum(-1, -threeQuarterULP) < -1
	switch {
	case roundsUp && roundsDown:
		rounding = ToNearest
	case roundsUp:
		rounding = Upward
	case roundsDown:
		rounding = Downward
	default:
		rounding = TowardZero
	}
	// The sum is zero whether the thread flushes its operands or its results. Unlike a product, a
	// subnormal sum takes no slow path on current CPUs.
	return rounding, math.Float64bits(sum(math.SmallestNonzeroFloat64, math.SmallestNonzeroFloat64)) != 2
}

// sum keeps the compiler from folding its constant arguments.
//
//go:noinline
func sum(a, b float64) float64 { return a + b }
