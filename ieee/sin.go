package ieee

import "math"

// An angle is kπ/128 + r, where |r| is about π/256 at most. With S and C the sine and cosine of the first term,
//
//	sin(kπ/128 + r) = S + C r + S (cos r - 1) + C (sin r - r)
//
// and the cosine is the same a quarter turn on. C is kept as a power of two and a remainder. So the large part of
// C r is exact, and all that rounds is below 2^-7 of the result, even next to a zero.
type sinePoint struct{ sinHigh, sinLow, cosHigh, cosLow float64 }

const quarterTurn = 64

// tinyAngle is the magnitude below which sin x, tan x, asin x and tanh x round to x, and cos x to 1.
const tinyAngle = (bias - 27) << 52

// Sin returns the sine of x, in radians. It is NaN for an infinite x.
func Sin(x float64) float64 {
	y, _ := sine(x, 0)
	return y
}

// Cos returns the cosine of x, in radians. It is NaN for an infinite x.
func Cos(x float64) float64 {
	y, _ := sine(x, quarterTurn)
	return y
}

// Sincos returns Sin(x) and Cos(x).
func Sincos(x float64) (sin, cos float64) {
	sin, _, cos, _ = sincos(x)
	return sin, cos
}

// Tan returns the tangent of x, in radians. It is NaN for an infinite x.
func Tan(x float64) float64 {
	y, _ := tan(x)
	return y
}

// Sin32 is [Sin] for float32.
func Sin32(x float32) float32 { return narrow(sine(float64(x), 0)) }

// Cos32 is [Cos] for float32.
func Cos32(x float32) float32 { return narrow(sine(float64(x), quarterTurn)) }

// Sincos32 is [Sincos] for float32.
func Sincos32(x float32) (sin, cos float32) {
	s, sRest, c, cRest := sincos(float64(x))
	return narrow(s, sRest), narrow(c, cRest)
}

// Tan32 is [Tan] for float32.
func Tan32(x float32) float32 { return narrow(tan(float64(x))) }

// sine returns the sine of x + steps × π/128, where steps is 0 or a quarter turn.
//
//go:noinline
func sine(x float64, steps uint8) (y, rest float64) {
	if magnitude(x)-tinyAngle >= infinityBits-tinyAngle {
		sin, cos := trivialSincos(x)
		if steps == 0 {
			return sin, 0
		}
		return cos, 0
	}
	k, high, low := reduceAngle(x)
	if doubtful(x, high) {
		k, high, low = reduceAngleExactly(x)
	}
	sinTail, cosTail := sincosTails(high + low)
	return add(sines[k+steps].at(high, low, sinTail, cosTail))
}

//go:noinline
func sincos(x float64) (sin, sinRest, cos, cosRest float64) {
	if magnitude(x)-tinyAngle >= infinityBits-tinyAngle {
		sin, cos = trivialSincos(x)
		return sin, 0, cos, 0
	}
	k, high, low := reduceAngle(x)
	if doubtful(x, high) {
		k, high, low = reduceAngleExactly(x)
	}
	sinTail, cosTail := sincosTails(high + low)
	sin, sinRest = add(sines[k].at(high, low, sinTail, cosTail))
	cos, cosRest = add(sines[k+quarterTurn].at(high, low, sinTail, cosTail))
	return sin, sinRest, cos, cosRest
}

//go:noinline
func tan(x float64) (y, rest float64) {
	sin, sinRest, cos, cosRest := sincos(x)
	if magnitude(x)-tinyAngle >= infinityBits-tinyAngle {
		return sin, 0
	}
	return add(quotient(sin, sinRest, cos, cosRest))
}

// trivialSincos handles an x that is tiny or not finite.
func trivialSincos(x float64) (sin, cos float64) {
	if magnitude(x) < tinyAngle {
		return x, 1
	}
	return nan(), nan()
}

// sincosTails returns sin r - r and cos r - 1 by their series. The next terms are below 2^-66 of sin r and cos r.
func sincosTails(r float64) (sinTail, cosTail float64) {
	s := float64(r * r)
	return float64(r * s * (float64(s*(float64(s*(-1.0/5040))+1.0/120)) - 1.0/6)),
		float64(s * (float64(s*(float64(s*(-1.0/720))+1.0/24)) - 0.5))
}

// at returns the sine at r = high + low past the point, as the sum of a large and a small part.
func (p *sinePoint) at(high, low, sinTail, cosTail float64) (large, small float64) {
	step := float64(p.cosHigh * high)
	large = p.sinHigh + step
	low += sinTail
	return large, p.sinHigh - large + step + p.sinLow + float64(p.cosHigh*low) + float64(p.sinHigh*cosTail) + float64(p.cosLow*(high+low))
}

// reduceAngle writes x as kπ/128 + high + low, modulo a turn, within 2^-110 |x|. It needs |x| below 2^18, so that the
// products of k with the step's high and middle parts are exact.
func reduceAngle(x float64) (k uint8, high, low float64) {
	shifted := float64(x*(128/math.Pi)) + shifter
	steps := shifted - shifter
	x -= float64(steps * angleStepHigh)
	middle := float64(steps * angleStepMiddle)
	high = x - middle
	return uint8(math.Float64bits(shifted)), high, x - high - middle - float64(steps*angleStepLow)
}

// doubtful reports whether x is too large for reduceAngle, or so near a step that too few bits of high are good.
func doubtful(x, high float64) bool {
	return magnitude(x) >= (bias+18)<<52 || magnitude(high)+44<<52 < magnitude(x)
}
