package fixed

import "math/bits"

// Atan returns the arctangent of x, from -π/2 to π/2.
func (x Q16) Atan() Q16 { return x.Atan2(OneQ16) }

// Atan returns the arctangent of x, from -π/2 to π/2.
func (x Q32) Atan() Q32 { return x.Atan2(OneQ32) }

// Atan2 returns the angle of the point (x, y), from -π to π.
// It is 0 at the origin, and +π on the negative x axis.
func (y Q16) Atan2(x Q16) Q16 { //nolint:revive // The receiver is the y of atan2(y, x).
	a, b := magnitude(int64(y)), magnitude(int64(x))
	if a|b == 0 {
		return 0
	}
	// A mask, because the compiler would branch for min and max here, and guess wrong half the time.
	steep := int64(b - a)
	excess := uint64(steep & (steep >> 63))
	slope := scaledSlope(a+excess, b-excess, 1<<30-1) // just short, so that a slope of 1 stays on the curve
	angle, sure := roundQ16(unfoldOctant(atanCurve.roughAt(slope<<10), steep, int64(x)), int64(y))
	if sure {
		return angle
	}
	return settleAngle(angle, y, x)
}

// Atan2 returns the angle of the point (x, y), from -π to π.
// It is 0 at the origin, and +π on the negative x axis.
func (y Q32) Atan2(x Q32) Q32 { //nolint:revive // The receiver is the y of atan2(y, x).
	a, b := magnitude(int64(y)), magnitude(int64(x))
	if a|b == 0 {
		return 0
	}
	_, steep := bits.Sub64(b, a, 0)
	slope := scaledSlope(min(a, b), max(a, b), 1<<40)
	angle := unfoldOctant(atanCurve.at(slope-slope>>40), -int64(steep), int64(x))
	return roundQ32(angle, int64(y))
}

// scaledSlope returns rise × scale / run rounded down, for a rise of at most run.
func scaledSlope(rise, run, scale uint64) uint64 {
	return uint64(settleQuotient(int64(float64(rise)*float64(scale)/float64(run)+0.5), rise*scale, run))
}

// unfoldOctant mirrors an angle with 48 fraction bits about π/4 if steep is negative, and then about π/2 if x is.
func unfoldOctant(angle, steep, x int64) int64 {
	angle = angle ^ steep>>63 + steep>>63&(piF48/2)
	return angle ^ x>>63 + x>>63&piF48
}

// settleAngle returns angle or the Q16 below it, by the side of their midpoint that the point (x, y) lies on.
func settleAngle(angle, y, x Q16) Q16 {
	sin, cos := preciseSinCos(angle.Q32() - 1<<15)
	if product(Q32(y), Q32(cos)).atMost(product(Q32(x), Q32(sin))) {
		return angle - 1
	}
	return angle
}
