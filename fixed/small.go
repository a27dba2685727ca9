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

// offset is below 2×smallLimit just if x is small, and so is the OR of several offsets. A Q16 is small up to 16,384.
func offset[T Number](x T) uint64 {
	if isQ16[T]() {
		return uint64(x)<<14 + smallLimit
	}
	return uint64(x) + smallLimit
}

// hasWideMul says whether bits.Mul64 is an instruction or two.
const hasWideMul = bits.UintSize == 64 && runtime.GOARCH != "wasm"

// roughProduct is within 2^29 of x×y / 2^32, for small operands.
func roughProduct[T Number](x, y T) int64 { return int64(x>>16) * int64(y>>16) }

// lowProduct returns the low 64 bits of x×y.
func lowProduct[T Number](x, y T) int64 { return int64(x) * int64(y) }

// narrowSmall rounds a sum of up to three products of small operands to a T. The low bits supply what the rough sum lacks.
func narrowSmall[T Number](rough, low int64) T {
	if isQ16[T]() {
		return saturate[T](shiftRound(low, 16))
	}
	low -= rough << 32
	return T(rough + (low+1<<31+(rough+low>>32)>>63)>>32)
}

// estimateLimit is the quotient below which six float operations err by less than a half.
const estimateLimit = 1 << 48

// settleQuotient returns n/d rounded down, given that it is guess or one less. It needs only the low 64 bits of n.
func settleQuotient(guess int64, n, d uint64) int64 { return guess + int64(n-uint64(guess)*d)>>63 }

// exactQuotient returns n/d rounded toward zero, for |n| below 2^51. A quotient that is not whole is then too far from
// the next whole number for a float to be rounded onto it.
func exactQuotient(n, d int64) int64 { return int64(float64(n) / float64(d)) }

// longQuotient returns n/d rounded down, for a result of at most 2^62 and an estimate that is good to 2^-48 of it.
func longQuotient(estimate float64, n uint128, d uint64) uint64 {
	q := uint64(int64(estimate))
	rest := n.sub(mul64(q, d))
	q += uint64(int64(math.Floor(float64(float64(int64(rest.hi<<32|rest.lo>>32))*0x1p31)/float64(int64(d>>1)) + 0.5)))
	return q + uint64(int64(n.sub(mul64(q, d)).hi)>>63)
}
