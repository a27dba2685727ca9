package fixed

import (
	"math"
	"math/bits"
)

// The first release's code for each operation that has since been made faster. It divides in hardware and works in 192
// bits, so it is a second implementation to compare with, and the measure of the speed-up.

func ReleasedMul(x, y Q32) Q32 {
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	x = Q32(hi) - x>>63&y - y>>63&x
	lo, carry := bits.Add64(lo, uint64(x>>63+1<<31), 0)
	hi, _ = bits.Add64(uint64(x), 0, carry)
	if uint64(int32(hi)) == hi {
		return Q32(hi<<32 | lo>>32)
	}
	return x>>63 ^ MaxQ32
}

func ReleasedDiv(x, y Q32) Q32 {
	n, d := uint64(max(x, -x)), uint64(max(y, -y))
	y = (x ^ y) >> 63
	if n>>31 < d {
		halves, _ := bits.Div64(n>>31, n<<33, d)
		return Q32((halves+1)>>1) ^ y - y
	}
	if x == 0 {
		return 0
	}
	return y ^ MaxQ32
}

func releasedDiv16(x, y Q16) Q16 {
	if y == 0 {
		return saturate[Q16](int64(x) << 32)
	}
	halves := int64(x) << 17 / int64(y)
	return saturate[Q16]((halves + 1 + halves>>63) >> 1)
}

func releasedMulDiv(x, y, z int64) int64 {
	if x == 0 || y == 0 {
		return 0
	}
	d := magnitude(z)
	n := mul64(magnitude(x), magnitude(y)).add(uint128{lo: d / 2})
	if n.hi >= d {
		return (x^y^z)>>63 ^ math.MaxInt64
	}
	q, _ := bits.Div64(n.hi, n.lo, d)
	return signed(q, x^y^z)
}

func releasedDivTrunc16(x, y Q16) Q16 {
	if y == 0 {
		return releasedDiv16(x, 0)
	}
	return Q16(int64(x) << 16 / int64(y))
}

func releasedDivTrunc(x, y Q32) Q32 {
	if y == 0 {
		return ReleasedDiv(x, 0)
	}
	n, d := magnitude(int64(x)), magnitude(int64(y))
	hi := n >> 32
	if hi >= d {
		hi %= d
	}
	q, _ := bits.Div64(hi, n<<32, d)
	return Q32(withSign(int64(q), int64(x^y)))
}

func releasedMod(x, y Q32) Q32 {
	if y == 0 {
		return 0
	}
	return x % y
}

func releasedAddSat[T Number](x, y T) T {
	sum := x + y
	if (sum^x)&(sum^y) < 0 {
		return limit(x)
	}
	return sum
}

func releasedSubSat[T Number](x, y T) T {
	diff := x - y
	if (x^y)&(x^diff) < 0 {
		return limit(x)
	}
	return diff
}

func releasedAtan216(y, x Q16) Q16 {
	a, b := magnitude(int64(y)), magnitude(int64(x))
	if a|b == 0 {
		return 0
	}
	steep := int64(b - a)
	excess := uint64(steep & (steep >> 63))
	slope := (a + excess) * (1<<30 - 1) / (b - excess)
	angle, sure := roundQ16(unfoldOctant(atanCurve.roughAt(slope<<10), steep, int64(x)), int64(y))
	if sure {
		return angle
	}
	return settleAngle(angle, y, x)
}

func releasedAtan2(y, x Q32) Q32 {
	a, b := magnitude(int64(y)), magnitude(int64(x))
	if a|b == 0 {
		return 0
	}
	_, steep := bits.Sub64(b, a, 0)
	slope, _ := bits.Div64(min(a, b)>>24, min(a, b)<<40, max(a, b))
	angle := unfoldOctant(atanCurve.at(slope-slope>>40), -int64(steep), int64(x))
	return roundQ32(angle, int64(y))
}

// releasedInverseGap is all that has changed in Tan.
func releasedInverseGap(gap uint64) int64 {
	q, _ := bits.Div64(inversePiF160>>120, inversePiF160>>56&(1<<64-1), gap)
	return int64(q << 8)
}

func releasedRoot[T Number](n wide) T {
	if n.top != 0 || n.hi >= 1<<62 {
		return limit[T](1)
	}
	return saturate[T](int64(min(releasedSqrt128(uint128{n.hi, n.lo}), math.MaxInt64)))
}

func releasedSqrt128(n uint128) uint64 {
	if n.hi < 1<<32 {
		f := float64(float64(int64(n.hi<<31|n.lo>>33))*0x1p33) + float64(int64(n.lo&(1<<33-1)))
		return uint64(roundRoot(int64(math.Sqrt(f)), int64(n.lo)))
	}
	s := uint64(int64(math.Sqrt(float64(int64(n.hi>>2)))*0x1p31)) << 2
	q, _ := bits.Div64(n.hi, n.lo, s)
	s = s&q + (s^q)>>1
	if mul64(s, s+1).less(n) {
		s++
	}
	return s
}

// releasedDirection is all that has changed in Vec3.Rotate.
func releasedDirection(x, y, z int64) (ux, uy, uz int64) {
	a, b, c := magnitude(x), magnitude(y), magnitude(z)
	if a|b|c == 0 {
		return 0, 0, 0
	}
	up := max(bits.LeadingZeros64(a|b|c)-1, 0) & 63
	a, b, c = a<<up, b<<up, c<<up
	length := releasedSqrt128(mul64(a, a).add(mul64(b, b)).add(mul64(c, c)))
	a, _ = bits.Div64(a>>2, a<<62, length)
	b, _ = bits.Div64(b>>2, b<<62, length)
	if c != 0 {
		c, _ = bits.Div64(c>>2, c<<62, length)
	}
	return withSign(int64(a), x), withSign(int64(b), y), withSign(int64(c), z)
}

func releasedNormalize3[T Number](v Vec3[T]) Vec3[T] {
	x, y, z := releasedDirection(int64(v.X), int64(v.Y), int64(v.Z))
	drop := 62 - fracBits[T]()
	return Vec3[T]{T(shiftRound(x, drop)), T(shiftRound(y, drop)), T(shiftRound(z, drop))}
}

func ReleasedNormalize[T Number](v Vec2[T]) Vec2[T] {
	u := releasedNormalize3(Vec3[T]{v.X, v.Y, 0})
	return Vec2[T]{u.X, u.Y}
}

func ReleasedDot[T Number](v, w Vec2[T]) T {
	return narrow[T](product(v.X, w.X).add(product(v.Y, w.Y)))
}

func releasedDot3[T Number](v, w Vec3[T]) T {
	return narrow[T](product(v.X, w.X).add(product(v.Y, w.Y)).add(product(v.Z, w.Z)))
}

func releasedDeterminant[T Number](a, b, c, d T) T {
	return narrow[T](product(a, d).sub(product(b, c)))
}
