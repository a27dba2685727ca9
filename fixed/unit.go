package fixed

import (
	"math"
	"math/bits"
)

// A unit vector is defined by direction, in integers. Floats give the same result sooner, unless a component is so
// close to half a raw unit that their error could decide the rounding: one in 30,000 for Q32.

// unitScale returns what takes a vector of the given squared length to a length of 2^60.
func unitScale(squaredLength float64) float64 { return 0x1p60 / math.Sqrt(squaredLength) }

// roundUnit rounds a component with 60 fraction bits, and says whether every value within its error rounds alike.
func roundUnit[T Number](component float64) (rounded T, sure bool) {
	const margin = 1 << 12 // seven float errors are below 2^11
	drop := 60 - fracBits[T]()
	raised := int64(component) + 1<<(drop-1) + margin
	return T(raised >> drop), raised&(1<<drop-2*margin) != 0
}

func (v Vec3[T]) preciseUnit() Vec3[T] {
	x, y, z := direction(int64(v.X), int64(v.Y), int64(v.Z))
	drop := 62 - fracBits[T]()
	return Vec3[T]{T(shiftRound(x, drop)), T(shiftRound(y, drop)), T(shiftRound(z, drop))}
}

// direction returns the unit vector along (x, y, z) with 62 fraction bits, or zero for zero.
func direction(x, y, z int64) (ux, uy, uz int64) {
	a, b, c := magnitude(x), magnitude(y), magnitude(z)
	if a|b|c == 0 {
		return 0, 0, 0
	}
	// Scaling up first gives the length 62 good bits even for a vector of one raw unit.
	up := max(bits.LeadingZeros64(a|b|c)-1, 0) & 63
	a, b, c = a<<up, b<<up, c<<up
	length := sqrt128(mul64(a, a).add(mul64(b, b)).add(mul64(c, c)))
	scale := 0x1p62 / float64(int64(length>>1))
	share := func(part uint64, sign int64) int64 {
		return withSign(int64(longQuotient(float64(int64(part>>1))*scale, uint128{part >> 2, part << 62}, length)), sign)
	}
	return share(a, x), share(b, y), share(c, z)
}
