package rng

import "math"

const (
	dotNetModulus = math.MaxInt32
	dotNetSize    = 55
	dotNetLag     = 21
)

// DotNet is Knuth's subtractive generator as .NET's System.Random gives it when it has a seed.
// Make one with [NewDotNet]. Like the original, it scales ranges through a float64, so they are
// slightly biased.
type DotNet struct {
	Recent [dotNetSize]int32 // a ring of the last values
	Oldest uint8             // its position in Recent
}

// NewDotNet is new Random(seed). A seed and its negative give the same stream.
func NewDotNet(seed int32) DotNet {
	if seed < 0 {
		seed = -max(seed, -math.MaxInt32)
	}
	var g DotNet
	previous, current := 161803398-seed, int32(1)
	g.Recent[dotNetSize-1] = previous
	for i := 1; i < dotNetSize; i++ {
		g.Recent[dotNetLag*i%dotNetSize-1] = current
		previous, current = current, wrapNegative(previous-current)
	}
	for range 4 {
		for i := range g.Recent {
			g.Recent[i] = wrapNegative(g.Recent[i] - g.Recent[(i+31)%dotNetSize])
		}
	}
	return g
}

// wrapNegative takes differences that overflowed as they come, since .NET does.
func wrapNegative(difference int32) int32 {
	if difference < 0 {
		return difference + dotNetModulus
	}
	return difference
}

// Next is Next(): a number in [0, 2^31-1).
func (g *DotNet) Next() int32 {
	i := g.Oldest % dotNetSize
	value := wrapNegative(min(g.Recent[i]-g.Recent[(i+dotNetLag)%dotNetSize], dotNetModulus-1))
	g.Recent[i], g.Oldest = value, (i+1)%dotNetSize
	return value
}

// NextN is Next(limit): a number in [0, limit), or 0 if limit is 0. It panics if limit is negative.
func (g *DotNet) NextN(limit int32) int32 { return g.NextRange(0, limit) }

// NextRange is Next(low, limit): a number in [low, limit), or low if the two are equal. It panics
// if limit is less than low.
func (g *DotNet) NextRange(low, limit int32) int32 {
	width := int64(limit) - int64(low)
	var fraction float64
	switch {
	case width < 0:
		panic("rng: the range ends before it starts")
	case width <= math.MaxInt32:
		fraction = g.NextDouble()
	default:
		fraction = g.wideFraction()
	}
	return int32(int64(low) + int64(fraction*float64(width)))
}

// wideFraction has 32 bits, where NextDouble has 31: a second draw gives the first a sign.
func (g *DotNet) wideFraction() float64 {
	value := int64(g.Next())
	if g.Next()%2 == 0 {
		value = -value
	}
	return float64(value+dotNetModulus-1) / (2*dotNetModulus - 1)
}

// NextDouble is NextDouble(): a fraction in [0, 1).
func (g *DotNet) NextDouble() float64 {
	return float64(float64(g.Next()) * (1.0 / dotNetModulus))
}

// NextBytes is NextBytes(buffer).
func (g *DotNet) NextBytes(buffer []byte) {
	for i := range buffer {
		buffer[i] = byte(g.Next())
	}
}
