package fixed

import (
	"math"
	"math/bits"
)

// Log returns the natural logarithm of x. It is MinQ16 if x is zero or negative.
func (x Q16) Log() Q16 {
	if x <= 0 {
		return MinQ16
	}
	exponent, fraction := x.split()
	if log, sure := roundQ16(exponent*ln2F48+logCurve.roughAt(fraction), 0); sure {
		return log
	}
	return Q16(shiftRound(int64(signedMul64(x.preciseLog2(), ln2F63).hi), 57-16))
}

// Log returns the natural logarithm of x. It is MinQ32 if x is zero or negative.
func (x Q32) Log() Q32 {
	if x <= 0 {
		return MinQ32
	}
	exponent, fraction := split(uint64(x))
	return roundQ32((exponent-32)*ln2F48+logCurve.at(fraction>>24), 0)
}

// Log2 returns the base-2 logarithm of x. It is MinQ16 if x is zero or negative.
func (x Q16) Log2() Q16 {
	if x <= 0 {
		return MinQ16
	}
	exponent, fraction := x.split()
	if log, sure := roundQ16(exponent<<48+log2Curve.roughAt(fraction), 0); sure {
		return log
	}
	return Q16(shiftRound(x.preciseLog2(), 58-16))
}

// Log2 returns the base-2 logarithm of x. It is MinQ32 if x is zero or negative.
func (x Q32) Log2() Q32 {
	if x <= 0 {
		return MinQ32
	}
	exponent, fraction := split(uint64(x))
	return roundQ32((exponent-32)<<48+log2Curve.at(fraction>>24), 0)
}

// split writes a positive n as (1 + fraction) × 2^exponent, where fraction has 64 fraction bits.
func split(n uint64) (exponent int64, fraction uint64) {
	top := bits.Len64(n) - 1
	return int64(top), bits.RotateLeft64(n, -top) - 1
}

// split writes a positive x as (1 + fraction) × 2^exponent, with fraction in the low 40 bits as a curve takes it.
// Converting an int32 is exact, and quicker than counting zeros.
func (x Q16) split() (exponent int64, fraction uint64) {
	b := math.Float64bits(float64(x))
	return int64(b>>52) - 1023 - 16, b >> 12
}

// preciseLog2 returns log2 x with 58 fraction bits.
func (x Q16) preciseLog2() int64 {
	exponent, fraction := split(uint64(x))
	return (exponent-16)<<58 + int64(log2OnePlus(fraction)>>6)
}

// log2OnePlus returns log2(1+f) within 2^-62, both with 64 fraction bits. It is exact for f = 0.
func log2OnePlus(f uint64) uint64 {
	point := &log2Points[f>>56]
	fine := mulHigh(f<<8, point.inverse) // (1+f)/m - 1, with 71 fraction bits
	r := fine >> 7
	p := log2C3 - mulHigh(r, log2C4-mulHigh(r, log2C5-mulHigh(r, log2C6)))
	return point.log2 + mulHigh(fine, log2C1-mulHigh(r, log2C2-mulHigh(r, p)))>>6
}
