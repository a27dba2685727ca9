package fixed

import "math"

// Every root here starts from a float seed, whose error small.go bounds. A seed below 2^48 is within 1/4 of the root,
// so the rounded root is its whole part or the next integer, and an exact integer test picks between them.

// Sqrt returns the square root of x. It is 0 if x is negative.
func (x Q16) Sqrt() Q16 {
	if x < 0 {
		return 0
	}
	n := int64(x) << 16
	return Q16(roundRoot(whole(math.Sqrt(float64(n))), n))
}

// Sqrt returns the square root of x. It is 0 if x is negative.
func (x Q32) Sqrt() Q32 {
	if x < 0 {
		return 0
	}
	return Q32(roundRoot(whole(math.Sqrt(float64(x))*0x1p16), int64(x)<<32))
}

// roundRoot returns √n rounded, given that it is s or s+1. The low 64 bits of n are enough for s below 2^61.
func roundRoot(s, n int64) int64 { return s - (s*s+s-n)>>63 }

// Hypot returns √(x² + y²), with no overflow or underflow on the way.
func (x Q16) Hypot(y Q16) Q16 {
	n := uint64(int64(x)*int64(x)) + uint64(int64(y)*int64(y))
	if n > uint64(MaxQ16)*uint64(MaxQ16) {
		return MaxQ16
	}
	return Q16(roundRoot(whole(math.Sqrt(float64(int64(n)))), int64(n)))
}

// Hypot returns √(x² + y²), with no overflow or underflow on the way.
func (x Q32) Hypot(y Q32) Q32 {
	a, b := float64(x), float64(y)
	if seed := math.Sqrt(float64(a*a) + float64(b*b)); seed < estimateLimit {
		return Q32(roundRoot(whole(seed), int64(x*x+y*y)))
	}
	return root[Q32](square(magnitude(int64(x))).add(square(magnitude(int64(y)))))
}

// root returns the root of a sum of squares of T.
func root[T Number](n wide) T {
	if n.top != 0 || n.hi >= 1<<62 {
		return limit[T](1)
	}
	return saturate[T](int64(min(sqrt128(uint128{n.hi, n.lo}), math.MaxInt64)))
}

// sqrt128 returns √n rounded, for n up to 3×2^126.
func sqrt128(n uint128) uint64 {
	if n.hi < 1<<32 {
		f := float64(float64(int64(n.hi<<31|n.lo>>33))*0x1p33) + float64(int64(n.lo&(1<<33-1)))
		return uint64(roundRoot(whole(math.Sqrt(f)), int64(n.lo)))
	}
	// The seed has 49 good bits. A step of Newton's method, from what its square lacks, lands within 1/4 of the root.
	seed := math.Sqrt(float64(float64(int64(n.hi>>1))*0x1p65) + float64(float64(int64(n.hi&1<<62|n.lo>>2))*4))
	s := uint64(int64(seed/4)) << 2
	lack := n.sub(mul64(s, s))
	s += uint64(int64(math.Floor(float64(int64(lack.hi<<40|lack.lo>>24)) * 0x1p23 / seed)))
	if mul64(s, s+1).less(n) {
		s++
	}
	return s
}
