package ieee

import "math"

// Each inverse function is the angle of a point (b, a). With c the slope a/b rounded to six bits,
//
//	atan(a/b) = atan c + atan z, for z = (a - c b) / (b + c a)
//
// The first term comes from a table. z is below 2^-6 of the result, so its own roundings hardly count.

// The slopes that the table covers, as bits, and the distance between two of them.
const (
	leastSlope    = (bias - 6) << 52
	greatestSlope = (bias + 6) << 52
	slopeStep     = 1 << 47
)

// Atan returns the arctangent of x, from -π/2 to π/2.
func Atan(x float64) float64 {
	y, _ := atan(x)
	return y
}

// Atan2 returns the angle of the point (x, y), from -π to π. Zeros and infinities are as for [math.Atan2].
func Atan2(y, x float64) float64 {
	angle, _ := atan2(y, x)
	return angle
}

// Atan32 is [Atan] for float32.
func Atan32(x float32) float32 { return narrow(atan(float64(x))) }

// Atan232 is [Atan2] for float32.
func Atan232(y, x float32) float32 { return narrow(atan2(float64(y), float64(x))) }

//go:noinline
func atan(x float64) (y, rest float64) {
	if magnitude(x)-leastSlope >= 60<<52 {
		return atan2(x, 1)
	}
	a, c := math.Float64frombits(magnitude(x)), roundSlope(magnitude(x))
	point := &arctangents[(math.Float64bits(c)-leastSlope)/slopeStep]
	z := (a - c) / mulAdd(a, c, 1)
	sign := unit(x)
	return add(float64(sign*point.high), float64(sign*(point.low+atanTail(z)+z)))
}

//go:noinline
func atan2(y, x float64) (angle, rest float64) {
	const least, span = (bias - 60) << 52, 120 << 52
	if magnitude(y)-least >= span || magnitude(x)-least >= span {
		var settled bool
		if y, x, settled = extremePoint(y, x); settled {
			return y, 0
		}
	}
	a, b := math.Float64frombits(magnitude(y)), math.Float64frombits(magnitude(x))
	return angleOf(a, 0, short(b), b-short(b), quadrantOf(y, x))
}

// extremePoint moves a point with a huge or tiny coordinate to the same angle nearer the unit circle. If the angle is
// plain to see, it returns that in place of y.
func extremePoint(y, x float64) (scaledY, scaledX float64, settled bool) {
	a, b := math.Abs(y), math.Abs(x)
	switch flat := a == 0 || a/b < 0x1p-60; {
	case y != y || x != x:
		return nan(), 0, true
	case flat && math.Signbit(x):
		return math.Copysign(math.Pi, y), 0, true
	case a == 0:
		return y, 0, true
	case flat:
		return y / x, 0, true
	case a/b > 0x1p60:
		return math.Copysign(math.Pi/2, y), 0, true
	case a > math.MaxFloat64:
		return unit(y), unit(x), false
	case a > 1:
		return float64(y * 0x1p-512), float64(x * 0x1p-512), false
	}
	return float64(y * 0x1p512), float64(x * 0x1p512), false
}

// A quadrant turns an angle θ from 0 to π/2 into high + low + sign × θ.
type quadrant struct{ high, low, sign float64 }

var quadrants = [4]quadrant{{0, 0, 1}, {piHigh, piLow, -1}, {0, 0, -1}, {-piHigh, -piLow, 1}}

func quadrantOf(y, x float64) *quadrant {
	return &quadrants[math.Float64bits(y)>>63<<1|math.Float64bits(x)>>63]
}

// angleOf returns the angle of the point (b, a), turned into a quadrant. Neither is negative. Each is the sum of two
// parts, and bHigh is short.
func angleOf(aHigh, aLow, bHigh, bLow float64, q *quadrant) (angle, rest float64) {
	c := roundSlope(math.Float64bits(aHigh / bHigh))
	z := (aHigh - float64(c*bHigh) + (aLow - float64(c*bLow))) / mulAdd(c, aHigh+aLow, bHigh+bLow)
	var high, low float64
	if i := (math.Float64bits(c) - leastSlope) / slopeStep; i < uint64(len(arctangents)) {
		high, low = arctangents[i].high, arctangents[i].low
	} else {
		high, low = c, atanTail(c)
	}
	angle, rest = add(q.high, float64(q.sign*high))
	return add(angle, mulAdd(q.sign, low+atanTail(z)+z, rest+q.low))
}

// roundSlope rounds the bits of a slope to six significant ones, and to the table's end at most.
func roundSlope(bits uint64) float64 {
	excess := int64(bits - greatestSlope)
	return math.Float64frombits((greatestSlope + slopeStep/2 + uint64(excess&(excess>>63))) &^ (slopeStep - 1))
}

// atanTail returns atan z - z by its series, within 2^-63 of z for |z| up to 1/64.
func atanTail(z float64) float64 {
	s := float64(z * z)
	return float64(z * s * (float64(s*(1.0/5)) - 1.0/3 + float64(s*s*(float64(s*(1.0/9))-1.0/7))))
}
