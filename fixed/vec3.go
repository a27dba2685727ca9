package fixed

import "math"

// Vec3 is a point or a direction in space. Its methods keep every intermediate value whole, so they round once,
// and saturate only where the result itself is out of range.
type Vec3[T Number] struct{ X, Y, Z T }

// Add returns v + w.
func (v Vec3[T]) Add(w Vec3[T]) Vec3[T] {
	return inline(func() Vec3[T] { return Vec3[T]{addSat(v.X, w.X), addSat(v.Y, w.Y), addSat(v.Z, w.Z)} })
}

// Sub returns v - w.
func (v Vec3[T]) Sub(w Vec3[T]) Vec3[T] {
	return inline(func() Vec3[T] { return Vec3[T]{subSat(v.X, w.X), subSat(v.Y, w.Y), subSat(v.Z, w.Z)} })
}

// Neg returns -v.
func (v Vec3[T]) Neg() Vec3[T] { return Vec3[T]{}.Sub(v) }

// Scale returns v × s.
func (v Vec3[T]) Scale(s T) Vec3[T] {
	if isQ16[T]() {
		return Vec3[T]{T(Q16(v.X).Mul(Q16(s))), T(Q16(v.Y).Mul(Q16(s))), T(Q16(v.Z).Mul(Q16(s)))}
	}
	return Vec3[T]{T(Q32(v.X).Mul(Q32(s))), T(Q32(v.Y).Mul(Q32(s))), T(Q32(v.Z).Mul(Q32(s)))}
}

// Lerp returns v + (w-v) × t.
func (v Vec3[T]) Lerp(w Vec3[T], t T) Vec3[T] {
	return Vec3[T]{lerp(v.X, w.X, t), lerp(v.Y, w.Y, t), lerp(v.Z, w.Z, t)}
}

// Dot returns the dot product of v and w.
func (v Vec3[T]) Dot(w Vec3[T]) T {
	a, b, c, x, y, z := int64(v.X), int64(v.Y), int64(v.Z), int64(w.X), int64(w.Y), int64(w.Z)
	if isQ16[T]() {
		// Two products leave room for the third unless all are near the limit.
		if two := a*x + b*y; magnitude(two) < 1<<61 {
			return saturate[T](shiftRound(two+c*z, 16))
		}
	} else if low := a*x + b*y + c*z; !isTie(low) && offset(a)|offset(b)|offset(c)|offset(x)|offset(y)|offset(z) < 2*smallLimit {
		return T(roundSmall(roughProduct(a, x)+roughProduct(b, y)+roughProduct(c, z), low))
	}
	return narrow[T](product(v.X, w.X).add(product(v.Y, w.Y)).add(product(v.Z, w.Z)))
}

// Cross returns the cross product of v and w.
func (v Vec3[T]) Cross(w Vec3[T]) Vec3[T] {
	return Vec3[T]{
		Vec2[T]{v.Y, v.Z}.Cross(Vec2[T]{w.Y, w.Z}),
		Vec2[T]{v.Z, v.X}.Cross(Vec2[T]{w.Z, w.X}),
		Vec2[T]{v.X, v.Y}.Cross(Vec2[T]{w.X, w.Y}),
	}
}

// Length returns the length of v. It is 0 only for the zero vector.
func (v Vec3[T]) Length() T {
	a, b, c := int64(v.X), int64(v.Y), int64(v.Z)
	x, y, z := float64(a), float64(b), float64(c)
	if seed := math.Sqrt(float64(x*x) + float64(y*y) + float64(z*z)); seed < estimateLimit {
		return saturate[T](roundRoot(whole(seed), a*a+b*b+c*c))
	}
	return root[T](v.squaredGap(Vec3[T]{}))
}

// LengthSquared returns the square of the length of v. In Q16 it saturates beyond a length of 181.
func (v Vec3[T]) LengthSquared() T { return v.Dot(v) }

// Distance returns the distance from v to w.
func (v Vec3[T]) Distance(w Vec3[T]) T { return v.Sub(w).Length() }

// DistanceSquared returns the square of the distance from v to w. In Q16 it saturates beyond a distance of 181;
// [Sphere.Contains] compares a distance exactly at any range.
func (v Vec3[T]) DistanceSquared(w Vec3[T]) T { return v.Sub(w).LengthSquared() }

func (v Vec3[T]) squaredGap(w Vec3[T]) wide {
	return squaredGap(v.X, w.X).add(squaredGap(v.Y, w.Y)).add(squaredGap(v.Z, w.Z))
}

// Normalize returns the vector of length 1 in the direction of v, however short or long v is.
// The zero vector stays zero. Each component is within half a ULP plus 2^-56.
func (v Vec3[T]) Normalize() Vec3[T] {
	x, y, z := float64(v.X), float64(v.Y), float64(v.Z)
	if v != (Vec3[T]{}) {
		scale := unitScale(float64(x*x) + float64(y*y) + float64(z*z))
		ux, sureX := roundUnit[T](x * scale)
		uy, sureY := roundUnit[T](y * scale)
		uz, sureZ := roundUnit[T](z * scale)
		if sureX && sureY && sureZ {
			return Vec3[T]{ux, uy, uz}
		}
	}
	return v.preciseUnit()
}
