package fixed

import (
	"math"
	"math/bits"
)

// Q16FromInt returns the number n, saturating if it is out of range.
func Q16FromInt(n int) Q16 { return Q32FromInt(n).Q16() }

// Q32FromInt returns the number n, saturating if it is out of range.
func Q32FromInt(n int) Q32 {
	if int(int32(n)) != n {
		return Q32(n)>>63 ^ MaxQ32
	}
	return Q32(n) << 32
}

// Q16FromRatio returns num / den. Division by zero saturates by the sign of num, and 0/0 is 0.
func Q16FromRatio(num, den int64) Q16 { return saturate[Q16](mulDiv(num, 1<<16, den)) }

// Q32FromRatio returns num / den. Division by zero saturates by the sign of num, and 0/0 is 0.
func Q32FromRatio(num, den int64) Q32 { return Q32(num).Div(Q32(den)) }

// Q16FromFloat returns the Q16 nearest to f. NaN gives 0; infinities and values out of range saturate.
func Q16FromFloat(f float64) Q16 { return saturate[Q16](rawFromFloat(f, 16)) }

// Q32FromFloat returns the Q32 nearest to f. NaN gives 0; infinities and values out of range saturate.
func Q32FromFloat(f float64) Q32 { return Q32(rawFromFloat(f, 32)) }

// rawFromFloat works on the bits of f, because Go leaves a conversion out of range to the platform.
func rawFromFloat(f float64, frac int) int64 {
	const infinity = 0x7ff << 52
	b := math.Float64bits(f)
	mantissa := b<<11 | 1<<63
	shift := 1023 + 63 - frac - int(b>>52&0x7ff)
	switch {
	case b&math.MaxInt64 > infinity:
		return 0
	case shift <= 0:
		return int64(b)>>63 ^ math.MaxInt64
	}
	return withSign(int64((mantissa>>(shift-1)+1)>>1), int64(b))
}

// Int returns the whole part of x, rounding toward zero as a conversion from a float does.
// For another rounding, call Floor, Ceil or Round first.
func (x Q16) Int() int { return int(x / OneQ16) }

// Int returns the whole part of x, rounding toward zero as a conversion from a float does.
// For another rounding, call Floor, Ceil or Round first.
func (x Q32) Int() int { return int(x / OneQ32) }

// Q32 returns x as a Q32, which is exact.
func (x Q16) Q32() Q32 { return Q32(x) << 16 }

// Q16 returns the Q16 nearest to x, saturating if it is out of range.
func (x Q32) Q16() Q16 { return saturate[Q16](shiftRound(int64(min(x, 1<<62)), 16)) }

// Float64 returns x as a float64, which is exact.
func (x Q16) Float64() float64 { return float64(float64(x) * 0x1p-16) }

// Float64 returns the float64 nearest to x, with ties to even. It is exact for |x| up to 2^21.
func (x Q32) Float64() float64 { return float64(roundedFloat(int64(x), 53) * 0x1p-32) }

// Float32 returns the float32 nearest to x, with ties to even. It is exact for |x| up to 256.
func (x Q16) Float32() float32 { return x.Q32().Float32() }

// Float32 returns the float32 nearest to x, with ties to even.
func (x Q32) Float32() float32 { return float32(roundedFloat(int64(x), 24) * 0x1p-32) }

// roundedFloat rounds x to so many significant bits in integers, which leaves the thread's rounding mode no say.
func roundedFloat(x int64, precision int) float64 {
	mag := magnitude(x)
	drop := bits.Len64(mag) - precision
	if drop <= 0 {
		return float64(x)
	}
	mag = (mag + 1<<(drop-1) - 1 + mag>>drop&1) >> drop
	return float64(withSign(int64(mag), x)) * float64(int64(1)<<drop)
}
