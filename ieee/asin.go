package ieee

import "math"

// Asin returns the arcsine of x, from -π/2 to π/2. It is NaN beyond ±1.
func Asin(x float64) float64 {
	y, _ := asin(x)
	return y
}

// Acos returns the arccosine of x, from 0 to π. It is NaN beyond ±1.
func Acos(x float64) float64 {
	y, _ := acos(x)
	return y
}

// Asin32 is [Asin] for float32.
func Asin32(x float32) float32 { return narrow(asin(float64(x))) }

// Acos32 is [Acos] for float32.
func Acos32(x float32) float32 { return narrow(acos(float64(x))) }

//go:noinline
func asin(x float64) (y, rest float64) {
	if magnitude(x)-tinyAngle >= oneBits-tinyAngle {
		switch {
		case magnitude(x) < tinyAngle:
			return x, 0
		case magnitude(x) == oneBits:
			return math.Copysign(math.Pi/2, x), 0
		}
		return nan(), 0
	}
	a := math.Float64frombits(magnitude(x))
	legHigh, legLow := otherLeg(a)
	return angleOf(a, 0, legHigh, legLow, quadrantOf(x, 0))
}

//go:noinline
func acos(x float64) (y, rest float64) {
	if magnitude(x) >= oneBits {
		switch x {
		case 1:
			return 0, 0
		case -1:
			return math.Pi, 0
		}
		return nan(), 0
	}
	b := math.Float64frombits(magnitude(x))
	legHigh, legLow := otherLeg(b)
	return angleOf(legHigh, legLow, short(b), b-short(b), quadrantOf(0, x))
}

// otherLeg returns √(1-x²) for x from 0 to below 1, as a short number with a correction.
//
// The correction is (1 - x² - high²) / (leg + high). With x split at 2^-26, the terms that cancel in it are exact.
func otherLeg(x float64) (high, low float64) {
	leg := math.Sqrt((1 - x) * (1 + x))
	high = short(leg)
	xHigh := x + shifter/(1<<26) - shifter/(1<<26)
	xLow := x - xHigh
	return high, (1 - float64(xHigh*xHigh) - float64(high*high) - float64(2*xHigh*xLow) - float64(xLow*xLow)) / (leg + high)
}
