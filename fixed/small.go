package fixed

import (
	"math"
	"math/bits"
	"runtime"
)

// A game's numbers are nearly all small, and for those there are shorter ways to the same bits than 192-bit sums and
// hardware division. That takes 90 cycles on older Intel processors, and is a long routine on arm64, wasm and 386.
//
// Floats only ever give an estimate here, which integers then make exact. A float operation errs by less than 2^-52 of
// its result in any rounding mode, and no operand is subnormal.

// smallLimit bounds the raw values of operands that multiply within 64 bits: 4,096 in Q32.
const smallLimit = 1 << 44

// hasWideMul says whether bits.Mul64 is an instruction or two.
const hasWideMul = bits.UintSize == 64 && runtime.GOARCH != "wasm"

// inline returns f(). The compiler prices a function literal at a flat rate, so a method whose body is wrapped in
// this inlines into the game's loop, where a call would cost as much as the work.
func inline[R any](f func() R) R { return f() }

// offset is below 2×smallLimit just if x is small, and so is the OR of several offsets.
func offset(x int64) uint64 { return uint64(x + smallLimit) }

// roughProduct is within 2^29 of x×y / 2^32, for small operands.
func roughProduct(x, y int64) int64 { return x >> 16 * (y >> 16) }

// roundSmall rounds a sum of up to three products of small operands to a Q32, unless it is a tie. The sum's low 64 bits
// supply what the rough sum lacks.
func roundSmall(rough, low int64) int64 { return rough + int64(int32((low>>31+1)>>1-rough)) }

// isTie says whether a product lies halfway between two values of Q32. Only then does rounding need its sign.
func isTie(low int64) bool { return int32(low) == math.MinInt32 }

// sumOfTwo returns a×b + c×d as a T. With a sign of -1 it is a×b - c×d.
func sumOfTwo[T Number](a, b, c, d, sign int64) T {
	return inline(func() T {
		low := a*b + sign*(c*d)
		switch w, x, y, z := offset(a), offset(b), offset(-sign*c), offset(d); {
		case isQ16[T]():
			if low != math.MinInt64 { // which is 2^63, wrapped
				return saturate[T](shiftRound(low, 16))
			}
		case (w|x|y|z)/(2*smallLimit) != 0:
		case hasWideMul:
			// The offsets are not negative, so their products need no correction for signs, only for the offsets.
			if sum := mul64(w, x).sub(mul64(y, z)); !isTie(int64(sum.lo)) {
				return T(int64(sum.hi<<33|sum.lo>>31-(w+x-y-z)*(smallLimit>>31)+1) >> 1)
			}
		case !isTie(low):
			return T(roundSmall(roughProduct(a, b)+sign*roughProduct(c, d), low))
		}
		return wideSumOfTwo[T](a, b, c, d, sign)
	})
}

func wideSumOfTwo[T Number](a, b, c, d, sign int64) T {
	if sign < 0 {
		return narrow[T](product(T(a), T(b)).sub(product(T(c), T(d))))
	}
	return narrow[T](product(T(a), T(b)).add(product(T(c), T(d))))
}

// estimateLimit is the quotient below which six float operations err by less than a half.
const estimateLimit = 1 << 48

// isEstimate says whether q is from 0 to below estimateLimit. The bits of a negative number or a NaN are all above.
func isEstimate(q float64) bool { return math.Float64bits(q) < math.Float64bits(estimateLimit) }

// whole returns int64(f), for |f| below 2^51. The conversion is slow in Node.js, so on wasm the integer is read from
// the low bits of a sum, which is exact.
func whole(f float64) int64 {
	if runtime.GOARCH == "wasm" {
		const shifter = 0x1.8p52
		return int64(math.Float64bits(math.Trunc(f)+shifter) - math.Float64bits(shifter))
	}
	return int64(f)
}

// settleQuotient returns n/d rounded down, given that it is guess or one less. It needs only the low 64 bits of n.
func settleQuotient(guess int64, n, d uint64) int64 { return guess + int64(n-uint64(guess)*d)>>63 }

// exactQuotient returns n/d rounded toward zero, for |n| below 2^51. A quotient that is not whole is then too far from
// the next whole number for a float to be rounded onto it.
func exactQuotient(n, d int64) int64 { return whole(float64(n) / float64(d)) }

// longQuotient returns n/d rounded down, for a result of at most 2^62 and an estimate that is good to 2^-48 of it.
func longQuotient(estimate float64, n uint128, d uint64) uint64 {
	q := uint64(int64(estimate))
	rest := n.sub(mul64(q, d))
	q += uint64(int64(math.Floor(float64(float64(int64(rest.hi<<32|rest.lo>>32))*0x1p31)/float64(int64(d>>1)) + 0.5)))
	return q + uint64(int64(n.sub(mul64(q, d)).hi)>>63)
}
