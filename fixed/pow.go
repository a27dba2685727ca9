package fixed

import "math"

// Pow returns x to the power y. Its special cases are those of [Q32.Pow].
func (x Q16) Pow(y Q16) Q16 {
	if x > 0 && -64*OneQ16 < y && y < 64*OneQ16 {
		// A logarithm within 2^-36 nearly always settles the rounding. z has 53 fraction bits.
		exponent, fraction := x.split()
		z := (exponent<<37 + log2Curve.at(fraction)>>11) * int64(y)
		n := z>>53 + 16
		if n < -2 {
			return 0
		}
		if m := exp2Mantissa(z << 4); -1 <= n && n < 30 && !nearTie(m, n, magnitude(int64(y))<<12) {
			return Q16(scaleMantissa(m, n))
		}
	}
	return saturate[Q16](pow(int64(x)<<16, int64(y)<<16, 16))
}

// Pow returns x to the power y. Special cases are:
//
//	x.Pow(0) = 1, even for x = 0
//	0.Pow(y) = 0 for y > 0, and saturates for y < 0
//	x.Pow(y) = ±|x|.Pow(y) for x < 0 and whole y, negative if y is odd
//	x.Pow(y) = 0 for x < 0 and any other y
func (x Q32) Pow(y Q32) Q32 { return Q32(pow(int64(x), int64(y), 32)) }

// pow returns x^y with frac fraction bits, for x and y with 32. It computes 2^z for z = y log2 |x|.
func pow(x, y, frac int64) int64 {
	switch {
	case x == 0 && y == 0:
		return 1 << frac
	case x == 0:
		return y >> 63 & math.MaxInt64
	case x < 0 && uint32(y) != 0:
		return 0
	}
	mag, sign := magnitude(x), x&(y<<31)
	exponent, fraction := split(mag)
	exponent -= 32
	log := log2OnePlus(fraction)

	large := magnitude(y) >= largePower
	if large && (mag <= 1<<31 || mag >= 2<<32) {
		// |z| is at least |y|, which is out of range and could wrap below.
		return signed(uint64(^(y^exponent)>>63), sign)
	}
	z := mul64(uint64(y), log) // 96 fraction bits
	z.hi += uint64(y*exponent) - uint64(y>>63)&log
	n := int64(z.hi)>>32 + frac
	if n < -2 || n >= 2*frac {
		return signed(uint64(^n>>63), sign)
	}
	m := exp2Mantissa(int64(z.hi<<25 | z.lo>>39))

	// The mantissa is good enough unless y is large, or the result may be exact or a tie. The second takes a multiple
	// of 1/32 as y, because a number of 63 bits is at most a 32nd power.
	delicate := large || y&(1<<27-1) == 0
	if n == -2 || n == 63 || delicate && nearTie(m, n, 1<<11+magnitude(y)>>30) {
		return signed(precisePow(exponent, fraction, log, y, frac), sign)
	}
	return withSign(scaleMantissa(m, n), sign)
}

// largePower is the |y| from which the error of log2OnePlus, times y, may pass 2^-55.
const largePower = 128 << 32

// nearTie reports whether moving m by slack could change scaleMantissa(m, n).
func nearTie(m uint64, n int64, slack uint64) bool {
	half := uint64(1) << ((62 - n) & 63)
	return (m+half+slack)&(2*half-1) <= 2*slack
}

// precisePow repeats the work of pow in 128 bits, from its estimate of log2(1+fraction). |z| must be below 64.
// It returns the magnitude of the result, with an error before rounding of less than 2^-83 of it.
func precisePow(exponent int64, fraction, log uint64, y, frac int64) uint64 {
	// One Newton step: the logarithm is short by (m - 2^log) / (m ln 2).
	m := 1<<63 | fraction>>1
	gap := uint128{hi: m}.sub(preciseExp2(uint128{hi: log}))
	step := mulDiv(int64(gap.hi<<56|gap.lo>>8), log2eF63>>1, int64(m>>1)) // 119 fraction bits
	fine := uint128{log + uint64(step>>55), uint64(step << 9)}

	// z has 120 fraction bits.
	power := magnitude(y)
	low := mul64(power, fine.lo)
	high := mul64(power, fine.hi).add(uint128{lo: low.hi})
	z := uint128{(high.hi+power*uint64(exponent))<<24 | high.lo>>40, high.lo<<24 | low.lo>>40}
	if y < 0 {
		z = uint128{}.sub(z)
	}
	z = z.add(uint128{lo: 1 << (120 - 84)}) // more than the error, so that a tie rounds away from zero

	n := int64(z.hi) >> 56
	if n >= frac-1 {
		return math.MaxUint64
	}
	halves := preciseExp2(uint128{z.hi<<8 | z.lo>>56, z.lo << 8}).hi >> (62 - frac - n)
	return halves>>1 + halves&1
}

// preciseExp2 returns 2^f with 127 fraction bits, within 2^-121, for f with 128.
func preciseExp2(f uint128) uint128 {
	var sum uint128
	for i := len(exp2Series) - 1; i >= 0; i-- {
		sum = mul64(sum.hi, f.hi).add(uint128{lo: mulHigh(sum.hi, f.lo)}).add(uint128{lo: mulHigh(sum.lo, f.hi)})
		sum = sum.add(exp2Series[i])
	}
	return sum
}
