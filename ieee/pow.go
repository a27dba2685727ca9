package ieee

import "math"

// Pow returns x to the power y. Its special cases are those of [math.Pow].
// Pow(x, 2) is x*x, and Pow(x, 0.5) is math.Sqrt(x) for a positive x.
func Pow(x, y float64) float64 {
	power, _ := pow(x, y)
	return power
}

// Pow32 is [Pow] for float32.
func Pow32(x, y float32) float32 { return narrow(pow(float64(x), float64(y))) }

// pow is e^(y ln x). The exponent can reach 745, so the logarithm needs ten bits more than the result.
//
//go:noinline
func pow(x, y float64) (power, rest float64) {
	bits := math.Float64bits(x)
	if !positiveNormal(bits) || magnitude(y) >= infinityBits {
		if !positiveSubnormal(bits) || magnitude(y) >= infinityBits {
			return specialPow(x, y)
		}
		bits = normalize(x)
	}
	switch y {
	case 2:
		return float64(x * x), 0
	case 0.5:
		return math.Sqrt(x), 0
	}

	// As in log, but the term -r²/2 is split to make it exact, and the series has one more. It errs by 2^-69.
	n, point, r := reduceLog(bits)
	rHigh, s := short(r), float64(r*r)
	sum, lost := add(mulAdd(n, ln2High, point.high), r)
	sum, lostToo := add(sum, float64(-0.5*rHigh*rHigh))
	series := mulAdd(s, mulAdd(s, mulAdd(r, -1.0/8, 1.0/7), mulAdd(r, -1.0/6, 1.0/5)), mulAdd(r, -1.0/4, 1.0/3))
	low := mulAdd(r*s, series, mulAdd(0.5*(rHigh-r), r+rHigh, mulAdd(n, ln2Low, point.low)+lost+lostToo))

	high, yHigh := short(sum+low), short(y)
	return exp(float64(yHigh*high), mulAdd(y, sum-high+low, float64((y-yHigh)*high)))
}

// specialPow handles an x that is not positive, and an operand that is not finite.
func specialPow(x, y float64) (power, rest float64) {
	a := math.Abs(x)
	switch {
	case y == 0 || x == 1:
		return 1, 0
	case x != x || y != y:
		return nan(), 0
	case a == 1 && math.IsInf(y, 0):
		return 1, 0
	case a == 0 || math.IsInf(x, 0) || math.IsInf(y, 0):
		if a > 1 == (y > 0) {
			power = math.Inf(1)
		}
	case y != math.Trunc(y):
		return nan(), 0
	default:
		power, rest = pow(a, y)
	}
	if odd := math.Abs(y) < 1<<53 && y == math.Trunc(y) && int64(y)&1 != 0; odd && math.Signbit(x) {
		return -power, -rest
	}
	return power, rest
}
