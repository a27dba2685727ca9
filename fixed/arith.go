package fixed

import (
	"math"
	"math/bits"
	"runtime"
)

// Mul returns x × y.
func (x Q16) Mul(y Q16) Q16 {
	p := int64(x) * int64(y)
	p = (p + 1<<15 + p>>63) >> 16
	if int64(Q16(p)) == p {
		return Q16(p)
	}
	return Q16(p>>63) ^ MaxQ16
}

// Mul returns x × y.
func (x Q32) Mul(y Q32) Q32 {
	if !hasWideMul {
		return mulNarrow(x, y)
	}
	hi, lo := bits.Mul64(uint64(x), uint64(y))
	x = Q32(hi) - x>>63&y - y>>63&x // the high word of the signed product
	lo, carry := bits.Add64(lo, uint64(x>>63+1<<31), 0)
	hi, _ = bits.Add64(uint64(x), 0, carry)
	if uint64(int32(hi)) == hi {
		return Q32(hi<<32 | lo>>32)
	}
	return x>>63 ^ MaxQ32
}

// mulNarrow is Mul for machines on which a 128-bit product is a routine.
func mulNarrow(x, y Q32) Q32 {
	return inline(func() Q32 {
		a, b := int64(x), int64(y)
		if offset(a)|offset(b) >= 2*smallLimit {
			return mulLarge(x, y)
		}
		rough := roughProduct(a, b)
		return Q32(rough + (a*b-rough<<32+1<<31+(a^b)>>63)>>32)
	})
}

func mulLarge(x, y Q32) Q32 { return narrow[Q32](product(x, y)) }

// Div returns x / y. Division by zero saturates by the sign of x, and 0/0 is 0.
func (x Q16) Div(y Q16) Q16 {
	return inline(func() Q16 {
		if y == 0 {
			return saturate[Q16](int64(x) << 32)
		}
		halves := exactQuotient(int64(x)<<17, int64(y))
		return saturate[Q16]((halves + 1 + halves>>63) >> 1)
	})
}

// Div returns x / y. Division by zero saturates by the sign of x, and 0/0 is 0.
func (x Q32) Div(y Q32) Q32 {
	return inline(func() Q32 {
		n, d := magnitude(int64(x)), magnitude(int64(y))
		if estimate := float64(int64(n)) * 0x1p32 / float64(int64(d)); isEstimate(estimate) {
			return Q32(withSign(settleQuotient(whole(estimate)+1, n<<32+d/2, d), int64(x^y)))
		}
		return Q32(mulDivLarge(int64(x), 1<<32, int64(y)))
	})
}

// MulDiv returns x × y / z, rounded once; the product cannot overflow.
// Division by zero saturates by the sign of the product, and 0/0 is 0.
func (x Q16) MulDiv(y, z Q16) Q16 { return saturate[Q16](mulDiv(int64(x), int64(y), int64(z))) }

// MulDiv returns x × y / z, rounded once; the product cannot overflow.
// Division by zero saturates by the sign of the product, and 0/0 is 0.
func (x Q32) MulDiv(y, z Q32) Q32 { return Q32(mulDiv(int64(x), int64(y), int64(z))) }

func mulDiv(x, y, z int64) int64 {
	if estimate := math.Abs(float64(x) * float64(y) / float64(z)); estimate < estimateLimit {
		d := magnitude(z)
		return withSign(settleQuotient(whole(estimate)+1, magnitude(x)*magnitude(y)+d/2, d), x^y^z)
	}
	return mulDivLarge(x, y, z)
}

func mulDivLarge(x, y, z int64) int64 {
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

// MulFloor returns (x*y)>>16 of the raw values, for staying in step with code that multiplies that way.
// It rounds down, and it wraps on overflow as a cast from 64 to 32 bits does.
func (x Q16) MulFloor(y Q16) Q16 { return Q16(int64(x) * int64(y) >> 16) }

// MulFloor returns (x*y)>>32 of the raw values, for staying in step with code that multiplies that way.
// It rounds down, and it wraps on overflow as a cast from 128 to 64 bits does.
func (x Q32) MulFloor(y Q32) Q32 {
	p := signedMul64(int64(x), int64(y))
	return Q32(p.hi<<32 | p.lo>>32)
}

// DivTrunc returns (x<<16)/y of the raw values, for staying in step with code that divides that way.
// It rounds toward zero, and it wraps on overflow as a cast from 64 to 32 bits does.
// Division by zero is as for [Q16.Div].
func (x Q16) DivTrunc(y Q16) Q16 {
	if y == 0 {
		return x.Div(0)
	}
	return Q16(exactQuotient(int64(x)<<16, int64(y)))
}

// DivTrunc returns (x<<32)/y of the raw values, for staying in step with code that divides that way.
// It rounds toward zero, and it wraps on overflow as a cast from 128 to 64 bits does.
// Division by zero is as for [Q32.Div].
func (x Q32) DivTrunc(y Q32) Q32 {
	if y == 0 {
		return x.Div(0)
	}
	n, d := magnitude(int64(x)), magnitude(int64(y))
	if estimate := math.Abs(float64(x) * 0x1p32 / float64(y)); estimate < estimateLimit {
		return Q32(withSign(settleQuotient(whole(estimate+0.5), n<<32, d), int64(x^y)))
	}
	hi := n >> 32
	if hi >= d {
		hi %= d
	}
	q, _ := bits.Div64(hi, n<<32, d)
	return Q32(withSign(int64(q), int64(x^y)))
}

// Mod returns the remainder of x / y, which has the sign of x, as with [math.Mod]. It is 0 if y is 0.
func (x Q16) Mod(y Q16) Q16 { return mod(x, y) }

// Mod returns the remainder of x / y, which has the sign of x, as with [math.Mod]. It is 0 if y is 0.
func (x Q32) Mod(y Q32) Q32 {
	if y != 0 && magnitude(int64(x)) < estimateLimit {
		return x - y*Q32(exactQuotient(int64(x), int64(y)))
	}
	return mod(x, y)
}

func mod[T Number](x, y T) T {
	if y == 0 {
		return 0
	}
	return x % y
}

// AddSat returns x + y, saturating where the operator would wrap.
func (x Q16) AddSat(y Q16) Q16 { return addSat(x, y) }

// AddSat returns x + y, saturating where the operator would wrap.
func (x Q32) AddSat(y Q32) Q32 { return addSat(x, y) }

// SubSat returns x - y, saturating where the operator would wrap.
func (x Q16) SubSat(y Q16) Q16 { return subSat(x, y) }

// SubSat returns x - y, saturating where the operator would wrap.
func (x Q32) SubSat(y Q32) Q32 { return subSat(x, y) }

func addSat[T Number](x, y T) T {
	sum := x + y
	if signClear(int64((sum ^ x) & (sum ^ y))) {
		return sum
	}
	return limit(^sum)
}

func subSat[T Number](x, y T) T {
	diff := x - y
	if signClear(int64((x ^ y) & (x ^ diff))) {
		return diff
	}
	return limit(^diff)
}

// signClear returns x >= 0. On wasm it asks another way, because wazero's compiler takes a&b >= 0 for a&b <= 0.
func signClear(x int64) bool {
	if runtime.GOARCH == "wasm" {
		return x>>63 == 0
	}
	return x >= 0
}

// limit returns the least T if sign is negative, and otherwise the greatest.
func limit[T Number](sign T) T {
	greatest := int64(math.MaxInt64)
	if T(greatest) < 0 {
		greatest = math.MaxInt32
	}
	return T(int64(sign)>>63 ^ greatest)
}

// Lerp returns x + (y-x) × t, rounded once. It is x at t = 0 and y at t = 1, and extrapolates beyond them.
func (x Q16) Lerp(y, t Q16) Q16 { return lerp(x, y, t) }

// Lerp returns x + (y-x) × t, rounded once. It is x at t = 0 and y at t = 1, and extrapolates beyond them.
func (x Q32) Lerp(y, t Q32) Q32 { return lerp(x, y, t) }

func lerp[T Number](x, y, t T) T {
	return narrow[T](product(x, 1<<fracBits[T]()).add(product(y, t)).sub(product(x, t)))
}

// Clamp returns x limited to the range from lo to hi. It is hi if lo > hi.
func (x Q16) Clamp(lo, hi Q16) Q16 { return min(max(x, lo), hi) }

// Clamp returns x limited to the range from lo to hi. It is hi if lo > hi.
func (x Q32) Clamp(lo, hi Q32) Q32 { return min(max(x, lo), hi) }
