package fixed

import "math"

// Q16 needs no test for a doubtful rounding here: none of its 131,073 arguments comes near enough to a tie.

// Asin returns the arcsine of x, from -π/2 to π/2. An x beyond ±1 counts as ±1.
func (x Q16) Asin() Q16 { return Q16((asin(int64(x)<<16) + 1<<31) >> 32) }

// Asin returns the arcsine of x, from -π/2 to π/2. An x beyond ±1 counts as ±1.
func (x Q32) Asin() Q32 { return Q32((asin(int64(x)) + 1<<15) >> 16) }

// Acos returns the arccosine of x, from 0 to π. An x beyond ±1 counts as ±1.
func (x Q16) Acos() Q16 { return Q16((piF48/2 + 1<<31 - asin(int64(x)<<16)) >> 32) }

// Acos returns the arccosine of x, from 0 to π. An x beyond ±1 counts as ±1.
func (x Q32) Acos() Q32 { return Q32((piF48/2 + 1<<15 - asin(int64(x))) >> 16) }

// asin returns the arcsine with 48 fraction bits, for x with 32. It negates by complement, so that rounding halves
// upward afterwards rounds them away from zero.
func asin(x int64) int64 {
	mag := magnitude(x)
	if mag >= 1<<32 {
		return piF48/2 ^ x>>63
	}
	// The float holds 1-|x| exactly, so in any rounding mode the seed is the root's floor or the next integer.
	rest := int64(1<<32 - mag)
	root := whole(math.Sqrt(float64(rest<<16)) * 0x1p16)
	root += (rest<<48 - root*root) >> 63
	acos := int64(mulHigh(uint64(root)<<23, uint64(acosCurve.at(mag<<8))<<1))
	return (piF48/2 - acos) ^ x>>63
}
