package ieee

import "math"

// Hypot returns √(x² + y²), with no overflow or underflow on the way.
// It is +Inf if either is infinite, even if the other is NaN.
//
//go:noinline
func Hypot(x, y float64) float64 {
	const least, span = (bias - 800) << 52, 1600 << 52
	square := float64(x*x) + float64(y*y)
	if math.Float64bits(square)-least >= span {
		return extremeHypot(math.Abs(x), math.Abs(y))
	}
	// One step of Newton's method mends the plain formula. It needs x² + y² - root², where nearly all cancels. So the
	// three are split on one grid, 24 bits below the root, which makes the squares of their high parts add up exactly.
	root := math.Sqrt(square)
	grid := float64(root * 0x1p29)
	return root + (squares(x, y, root, grid))/(root+root)
}

func squares(x, y, root, grid float64) float64 {
	xHigh, yHigh, rootHigh := x+grid-grid, y+grid-grid, root+grid-grid
	return float64(xHigh*xHigh) + float64(yHigh*yHigh) - float64(rootHigh*rootHigh) +
		(float64((x-xHigh)*(x+xHigh)) + float64((y-yHigh)*(y+yHigh)) - float64((root-rootHigh)*(root+rootHigh)))
}

// extremeHypot handles magnitudes whose squares are huge, tiny or not finite.
func extremeHypot(x, y float64) float64 {
	switch {
	case x > math.MaxFloat64 || y > math.MaxFloat64:
		return math.Inf(1)
	case x != x || y != y:
		return nan()
	case x == 0 || y == 0:
		return x + y
	case x+y > 1:
		return float64(Hypot(x*0x1p-700, y*0x1p-700) * 0x1p700)
	case x+y > 0x1p-1020:
		return float64(Hypot(x*0x1p700, y*0x1p700) * 0x1p-700)
	}
	x, y = float64(x*0x1p1022), float64(y*0x1p1022)
	root := Hypot(x, y)
	return addTiny(root, squares(x, y, root, float64(root*0x1p29))/(root+root))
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
