package ieee

import "math"

// Cbrt returns the cube root of x, which has the sign of x.
func Cbrt(x float64) float64 {
	y, _ := cbrt(x)
	return y
}

// Cbrt32 is [Cbrt] for float32.
func Cbrt32(x float32) float32 { return narrow(cbrt(float64(x))) }

// cbrt writes |x| as 8^n × m, with m from 1 to 8. A table gives a root t so short that its cube is exact, and then
//
//	∛m = t ∛(1 + e), for e = (m - t³) / t³
//
// |e| is about 2^-7 at most, so the binomial series errs by 2^-61.
//
//go:noinline
func cbrt(x float64) (y, rest float64) {
	bits := magnitude(x)
	if !positiveNormal(bits) {
		switch {
		case x != x:
			return nan(), 0
		case !positiveSubnormal(bits):
			return x, 0
		}
		bits = normalize(math.Abs(x))
	}
	const offset = 360 // makes the dividend positive
	exponent := uint32(int64(bits)>>52 - bias + 3*offset)
	n, binade := exponent/3, uint64(exponent%3)
	m := math.Float64frombits(bits&fractionMask | (bias+binade)<<52)
	point := &cubeRoots[binade<<6|bits>>46&63]
	e := float64((m - float64(point.root*point.root*point.root)) * point.inverseCube)
	s := float64(e * e)
	series := mulAdd(s, mulAdd(s, 374.0/19683, mulAdd(e, -154.0/6561, 22.0/729)), mulAdd(e, -10.0/243, 5.0/81))
	series = mulAdd(s, series, mulAdd(e, -1.0/9, 1.0/3))
	root := float64(point.root * math.Float64frombits(math.Float64bits(x)&signBit|uint64(n+bias-offset)<<52))
	return add(root, float64(root*e*series))
}
