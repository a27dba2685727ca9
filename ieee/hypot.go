package ieee

import "math"

// Hypot returns √(x² + y²), with no overflow or underflow on the way.
// It is +Inf if either is infinite, even if the other is NaN.
//
//go:noinline
func Hypot(x, y float64) float64 {
	longer, shorter := max(magnitude(x), magnitude(y)), min(magnitude(x), magnitude(y))
	a, b := math.Float64frombits(longer), math.Float64frombits(shorter)
	if longer>>52-(bias-400) >= 800 {
		return extremeHypot(a, b)
	}
	root, correction := hypot(a, b)
	return root + correction
}

// hypot returns the plain formula's root h, for a ≥ b, and a step of Newton's method that mends it. The step needs
//
//	a² + b² - h² = (a + b - h)² - 2 (h - a)(h - b)
//
// The terms on the right are at most 0.18 h², and their factors are exact, but for h - b when b is below h/2. That
// rounding costs at most 0.067 ULP of h, and those of the two products then 0.13 together. Otherwise they cost 0.15.
func hypot(a, b float64) (root, correction float64) {
	root = math.Sqrt(float64(a*a) + float64(b*b))
	excess := root - a
	overlap := b - excess
	return root, (float64(0.5*overlap*overlap) - float64(excess*(root-b))) / root
}

// extremeHypot handles a longer side that is huge, tiny or not finite.
func extremeHypot(a, b float64) float64 {
	switch {
	case a > math.MaxFloat64 || b > math.MaxFloat64:
		return math.Inf(1)
	case a != a:
		return nan()
	case b == 0:
		return a
	case a > 1:
		return float64(Hypot(a*0x1p-700, b*0x1p-700) * 0x1p700)
	case a >= 0x1p-1022:
		return float64(Hypot(a*0x1p700, b*0x1p700) * 0x1p-700)
	}
	return addTiny(hypot(float64(a*0x1p1022), float64(b*0x1p1022)))
}

// Hypot32 is [Hypot] for float32.
//
//go:noinline
func Hypot32(x, y float32) float32 {
	a, b := float64(x), float64(y)
	if root := math.Sqrt(float64(a*a) + float64(b*b)); root == root {
		return float32(root)
	}
	return narrow(Hypot(a, b), 0)
}
