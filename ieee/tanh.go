package ieee

import "math"

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	y, _ := tanh(x)
	return y
}

// Tanh32 is [Tanh] for float32.
func Tanh32(x float32) float32 { return narrow(tanh(float64(x))) }

// tanh is 1 - 2/(e^2x + 1). That loses a bit for each halving of x, so below 1/16 the series takes over.
//
//go:noinline
func tanh(x float64) (y, rest float64) {
	const least, greatest = (bias - 4) << 52, (bias + 5) << 52
	if magnitude(x)-least >= greatest-least {
		switch {
		case magnitude(x) < tinyAngle:
			return x, 0
		case magnitude(x) < least:
			return add(x, tanhTail(x))
		case x != x:
			return nan(), 0
		}
		return unit(x), 0
	}
	k, r := reduceExponent(math.Float64frombits(magnitude(x) + 1<<52))
	scale, excess := powerAt(k)
	growth := float64(scale * (excess + expTail(r) + r))

	// This is quotient with less work: the divisor's high part can be taken before the series is done.
	d := scale + 1 + growth
	q := 2 / d
	qHigh, dHigh := q+shifter/(1<<26)-shifter/(1<<26), short(d)
	qLow := float64((1 - float64(0.5*qHigh*dHigh) - float64(0.5*qHigh*(scale-dHigh+1+growth))) * q)
	sign := unit(x)
	return add(float64(sign*(1-qHigh)), float64(-sign*qLow))
}

// tanhTail returns tanh x - x by its series, within 2^-65 of x for |x| up to 1/16.
func tanhTail(x float64) float64 {
	s := float64(x * x)
	p := mulAdd(s, mulAdd(s, 21844.0/6081075, -1382.0/155925), 62.0/2835)
	return float64(x * s * mulAdd(s, mulAdd(s, mulAdd(s, p, -17.0/315), 2.0/15), -1.0/3))
}
