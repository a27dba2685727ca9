package fixed

import "math/bits"

// Vec3 is a point or a direction in space. Its methods keep every intermediate value whole, so they round once,
// and saturate only where the result itself is out of range.
type Vec3[T Number] struct{ X, Y, Z T }

// Add returns v + w.
func (v Vec3[T]) Add(w Vec3[T]) Vec3[T] {
	return Vec3[T]{addSat(v.X, w.X), addSat(v.Y, w.Y), addSat(v.Z, w.Z)}
}

// Sub returns v - w.
func (v Vec3[T]) Sub(w Vec3[T]) Vec3[T] {
	return Vec3[T]{subSat(v.X, w.X), subSat(v.Y, w.Y), subSat(v.Z, w.Z)}
}

// Neg returns -v.
func (v Vec3[T]) Neg() Vec3[T] { return Vec3[T]{}.Sub(v) }

// Scale returns v × s.
func (v Vec3[T]) Scale(s T) Vec3[T] { return Vec3[T]{mul(v.X, s), mul(v.Y, s), mul(v.Z, s)} }

// Lerp returns v + (w-v) × t.
func (v Vec3[T]) Lerp(w Vec3[T], t T) Vec3[T] {
	return Vec3[T]{lerp(v.X, w.X, t), lerp(v.Y, w.Y, t), lerp(v.Z, w.Z, t)}
}

// Dot returns the dot product of v and w.
func (v Vec3[T]) Dot(w Vec3[T]) T {
	return narrow[T](product(v.X, w.X).add(product(v.Y, w.Y)).add(product(v.Z, w.Z)))
}

// Cross returns the cross product of v and w.
func (v Vec3[T]) Cross(w Vec3[T]) Vec3[T] {
	return Vec3[T]{
		determinant(v.Y, v.Z, w.Y, w.Z),
		determinant(v.Z, v.X, w.Z, w.X),
		determinant(v.X, v.Y, w.X, w.Y),
	}
}

// Length returns the length of v. It is 0 only for the zero vector.
func (v Vec3[T]) Length() T { return v.Distance(Vec3[T]{}) }

// LengthSquared returns the square of the length of v. In Q16 it saturates beyond a length of 181.
func (v Vec3[T]) LengthSquared() T { return v.Dot(v) }

// Distance returns the distance from v to w.
func (v Vec3[T]) Distance(w Vec3[T]) T { return root[T](v.squaredGap(w)) }

// DistanceSquared returns the square of the distance from v to w. In Q16 it saturates beyond a distance of 181;
// [Sphere.Contains] compares a distance exactly at any range.
func (v Vec3[T]) DistanceSquared(w Vec3[T]) T { return narrow[T](v.squaredGap(w)) }

func (v Vec3[T]) squaredGap(w Vec3[T]) wide {
	return squaredGap(v.X, w.X).add(squaredGap(v.Y, w.Y)).add(squaredGap(v.Z, w.Z))
}

// Normalize returns the vector of length 1 in the direction of v, however short or long v is.
// The zero vector stays zero. Each component is within half a ULP plus 2^-56.
func (v Vec3[T]) Normalize() Vec3[T] {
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
	a, _ = bits.Div64(a>>2, a<<62, length)
	b, _ = bits.Div64(b>>2, b<<62, length)
	if c != 0 {
		c, _ = bits.Div64(c>>2, c<<62, length)
	}
	return withSign(int64(a), x), withSign(int64(b), y), withSign(int64(c), z)
}
