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
	slope := min(a, b) << 32 / max(a, b)
	raw, sure := roundQ16(unfoldOctant(atanCurve.at((slope-slope>>32)<<8), int64(b-a), int64(x)))
	if !sure {
		raw = settleAngle(raw, Q32(a), Q32(x))
	}
	return Q16(withSign(raw, int64(y)))
}

// Atan2 returns the angle of the point (x, y), from -π to π.
// It is 0 at the origin, and +π on the negative x axis.
func (y Q32) Atan2(x Q32) Q32 { //nolint:revive // The receiver is the y of atan2(y, x).
	a, b := magnitude(int64(y)), magnitude(int64(x))
	if a|b == 0 {
		return 0
	}
	_, steep := bits.Sub64(b, a, 0)
	slope, _ := bits.Div64(min(a, b)>>24, min(a, b)<<40, max(a, b))
	angle := unfoldOctant(atanCurve.at(slope-slope>>40), -int64(steep), int64(x))
	return Q32(withSign(roundQ32(angle), int64(y)))
}

// unfoldOctant mirrors an angle with 48 fraction bits about π/4 if steep is negative, and then about π/2 if x is.
func unfoldOctant(angle, steep, x int64) int64 {
	angle = angle ^ steep>>63 + steep>>63&(piF48/2)
	return angle ^ x>>63 + x>>63&piF48
}

// settleAngle returns raw or raw-1, by the side of the Q16 angle between them that the point (x, y) lies on.
func settleAngle(raw int64, y, x Q32) int64 {
	sin, cos := preciseSinCos(Q32(raw<<16 - 1<<15))
	if product(y, Q32(cos)).atMost(product(x, Q32(sin))) {
		return raw - 1
	}
	return raw
}
