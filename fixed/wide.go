package fixed

import (
	"math"
	"math/bits"
)

// uint128 is an integer whose arithmetic wraps, so it also serves as two's complement.
type uint128 struct{ hi, lo uint64 }

func mul64(x, y uint64) uint128 {
	hi, lo := bits.Mul64(x, y)
	return uint128{hi, lo}
}

func signedMul64(x, y int64) uint128 {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	return uint128{hi - uint64(x>>63&y+y>>63&x), lo}
}

func (a uint128) add(b uint128) uint128 {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi, _ := bits.Add64(a.hi, b.hi, carry)
	return uint128{hi, lo}
}

func (a uint128) sub(b uint128) uint128 {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	hi, _ := bits.Sub64(a.hi, b.hi, borrow)
	return uint128{hi, lo}
}

func (a uint128) less(b uint128) bool { return a.hi < b.hi || a.hi == b.hi && a.lo < b.lo }

// wide is a signed 192-bit integer. It holds a sum of products of raw values exactly.
type wide struct{ top, hi, lo uint64 }

func product[T Number](x, y T) wide {
	p := signedMul64(int64(x), int64(y))
	return wide{uint64(int64(p.hi) >> 63), p.hi, p.lo}
}

func square(x uint64) wide {
	hi, lo := bits.Mul64(x, x)
	return wide{0, hi, lo}
}

// squaredGap returns (x-y)².
func squaredGap[T Number](x, y T) wide { return square(uint64(max(x, y)) - uint64(min(x, y))) }

func (a wide) add(b wide) wide {
	lo, carry := bits.Add64(a.lo, b.lo, 0)
	hi, carry := bits.Add64(a.hi, b.hi, carry)
	top, _ := bits.Add64(a.top, b.top, carry)
	return wide{top, hi, lo}
}

func (a wide) sub(b wide) wide {
	lo, borrow := bits.Sub64(a.lo, b.lo, 0)
	hi, borrow := bits.Sub64(a.hi, b.hi, borrow)
	top, _ := bits.Sub64(a.top, b.top, borrow)
	return wide{top, hi, lo}
}

func (a wide) atMost(b wide) bool { return int64(b.sub(a).top) >= 0 }

// shiftRound returns a / 2^n, rounded and saturated, for n from 1 to 63.
func (a wide) shiftRound(n uint) int64 {
	a = a.add(wide{lo: 1<<((n-1)&63) - a.top>>63})
	sign := int64(a.top) >> 63
	if int64(a.top) != sign || int64(a.hi)>>((n-1)&63) != sign {
		return sign ^ math.MaxInt64
	}
	return int64(a.hi<<(-n&63) | a.lo>>(n&63))
}

// narrow rounds a sum of products of two T to a T.
func narrow[T Number](a wide) T { return saturate[T](a.shiftRound(fracBits[T]())) }
