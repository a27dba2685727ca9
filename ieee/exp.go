package ieee

import "math"

// An exponential is 2^(k/256) × e^r, where |r| is about ln 2 / 512 at most. The first factor is a power of two times
// an entry of a table, and the second is a short series. All that rounds is below 2^-9 of the result.

// A powerPoint is 2^(i/256) as a float64 times 1 + excess. i<<44 has been taken from its bits, so adding k<<44 to
// them gives 2^(k/256) for any k that ends in i.
type powerPoint struct {
	bits   uint64
	excess float64
}

// Exp returns e to the power x. It overflows to +Inf above about 709.8, and is 0 below about -745.1.
func Exp(x float64) float64 {
	y, _ := exp(x, 0)
	return y
}

// Exp2 returns 2 to the power x. It overflows to +Inf from 1024 up, and is 0 from -1075 down.
func Exp2(x float64) float64 {
	y, _ := exp2(x)
	return y
}

// Exp32 is [Exp] for float32.
func Exp32(x float32) float32 { return narrow(exp(float64(x), 0)) }

// Exp232 is [Exp2] for float32.
func Exp232(x float32) float32 { return narrow(exp2(float64(x))) }

// exp returns e^(x+low), for |low| below 2^-14.
//
//go:noinline
func exp(x, low float64) (y, rest float64) {
	k, r := reduceExponent(x)
	r += low
	if magnitude(x) >= (bias+9)<<52 {
		return extremePower(x, 746, k, r), 0
	}
	scale, excess := powerAt(k)
	return add(scale, float64(scale*(excess+expTail(r)+r)))
}

//go:noinline
func exp2(x float64) (y, rest float64) {
	shifted := x + shifter/256
	k, r := math.Float64bits(shifted), float64((x-(shifted-shifter/256))*math.Ln2)
	if magnitude(x) >= (bias+9)<<52 {
		return extremePower(x, 1076, k, r), 0
	}
	scale, excess := powerAt(k)
	return add(scale, float64(scale*(excess+expTail(r)+r)))
}

// reduceExponent writes x as k ln 2 / 256 + r. Only the low 32 bits of k count.
func reduceExponent(x float64) (k uint64, r float64) {
	shifted := float64(x*(256/math.Ln2)) + shifter
	steps := shifted - shifter
	return math.Float64bits(shifted), x - float64(steps*expStepHigh) - float64(steps*expStepLow)
}

// powerAt returns 2^(k/256) as scale × (1 + excess). It must be a normal number.
func powerAt(k uint64) (scale, excess float64) {
	point := &powersOfTwo[uint8(k)]
	return math.Float64frombits(point.bits + k<<44), point.excess
}

// expTail returns e^r - 1 - r by its series, within 2^-66.
func expTail(r float64) float64 {
	s := float64(r * r)
	return float64(s * (float64(r*(1.0/6)) + 0.5 + float64(s*(float64(r*(1.0/120))+1.0/24))))
}

// extremePower finishes an exponential that may overflow or be subnormal, by working 1022 binades nearer to 1.
// Beyond ±limit, k and r mean nothing.
func extremePower(x, limit float64, k uint64, r float64) float64 {
	switch {
	case x != x:
		return nan()
	case x > limit:
		return math.Inf(1)
	case x < -limit:
		return 0
	case x > 0:
		scale, excess := powerAt(k - 1022*256)
		return float64(mulAdd(scale, excess+expTail(r)+r, scale) * 0x1p1022)
	}
	scale, excess := powerAt(k + 1022*256)
	return addTiny(scale, float64(scale*(excess+expTail(r)+r)))
}
