package fixed

import "math/bits"

//go:generate go run ./internal/gentables

// A curve is a smooth function on [0, 1) as 256 cubics, each in t from -1/2 to 1/2 about the middle of its segment.
// c0 has 48 fraction bits and the others 38, the most that lets a product with t fit in 64 bits.
type curve [256]struct{ c0, c1, c2, c3 int64 }

// at returns the value, with 48 fraction bits, at the fraction that the low 40 bits of u hold.
// It errs by less than 2^-36, which is 1/16 ULP of Q32.
func (c *curve) at(u uint64) int64 {
	s, t := &c[uint8(u>>32)], int64(int32(u+1<<31))
	return s.c0 + (s.c1+(s.c2+s.c3*t>>32)*t>>32)*t>>22
}

// roundQ32 rounds a value with 48 fraction bits, halves upward.
func roundQ32(v int64) int64 { return (v + 1<<15) >> 16 }

// roundQ16 rounds a value with 48 fraction bits that errs by less than 2^-29. One time in 4,096 the error could
// change the result; then sure is false, and the right result is raw or raw-1.
func roundQ16(v int64) (raw int64, sure bool) {
	const margin = 1 << (48 - 29)
	v += 1<<31 + margin
	return v >> 32, uint32(v) >= 2*margin
}

func mulHigh(x, y uint64) uint64 {
	x, _ = bits.Mul64(x, y)
	return x
}
