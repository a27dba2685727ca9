package fixed

// Vec2 is a point or a direction in the plane. Its methods keep every intermediate value whole, so they round
// once, and saturate only where the result itself is out of range.
type Vec2[T Number] struct{ X, Y T }

// Add returns v + w.
func (v Vec2[T]) Add(w Vec2[T]) Vec2[T] {
	return inline(func() Vec2[T] { return Vec2[T]{addSat(v.X, w.X), addSat(v.Y, w.Y)} })
}

// Sub returns v - w.
func (v Vec2[T]) Sub(w Vec2[T]) Vec2[T] {
	return inline(func() Vec2[T] { return Vec2[T]{subSat(v.X, w.X), subSat(v.Y, w.Y)} })
}

// Neg returns -v.
func (v Vec2[T]) Neg() Vec2[T] { return Vec2[T]{}.Sub(v) }

// Scale returns v × s.
func (v Vec2[T]) Scale(s T) Vec2[T] {
	return inline(func() Vec2[T] {
		if isQ16[T]() {
			return Vec2[T]{T(Q16(v.X).Mul(Q16(s))), T(Q16(v.Y).Mul(Q16(s)))}
		}
		return Vec2[T]{T(Q32(v.X).Mul(Q32(s))), T(Q32(v.Y).Mul(Q32(s)))}
	})
}

// Lerp returns v + (w-v) × t.
func (v Vec2[T]) Lerp(w Vec2[T], t T) Vec2[T] { return Vec2[T]{lerp(v.X, w.X, t), lerp(v.Y, w.Y, t)} }

// Perp returns v turned a quarter turn from the X axis toward the Y axis: (-Y, X).
func (v Vec2[T]) Perp() Vec2[T] { return Vec2[T]{subSat(0, v.Y), v.X} }

// Dot returns the dot product of v and w.
func (v Vec2[T]) Dot(w Vec2[T]) T {
	return sumOfTwo[T](int64(v.X), int64(w.X), int64(v.Y), int64(w.Y), 1)
}

// Cross returns v.X×w.Y - v.Y×w.X, which is positive if w lies on the side of v that Perp points to.
func (v Vec2[T]) Cross(w Vec2[T]) T {
	return sumOfTwo[T](int64(v.X), int64(w.Y), int64(v.Y), int64(w.X), -1)
}

// Length returns the length of v. It is 0 only for the zero vector.
func (v Vec2[T]) Length() T {
	return inline(func() T {
		if isQ16[T]() {
			return T(Q16(v.X).Hypot(Q16(v.Y)))
		}
		return T(Q32(v.X).Hypot(Q32(v.Y)))
	})
}

// LengthSquared returns the square of the length of v. In Q16 it saturates beyond a length of 181.
func (v Vec2[T]) LengthSquared() T { return v.Dot(v) }

// Distance returns the distance from v to w.
func (v Vec2[T]) Distance(w Vec2[T]) T { return v.Sub(w).Length() }

// DistanceSquared returns the square of the distance from v to w. In Q16 it saturates beyond a distance of 181;
// [Circle.Contains] compares a distance exactly at any range.
func (v Vec2[T]) DistanceSquared(w Vec2[T]) T { return v.Sub(w).LengthSquared() }

func (v Vec2[T]) squaredGap(w Vec2[T]) wide { return squaredGap(v.X, w.X).add(squaredGap(v.Y, w.Y)) }

// Normalize returns the vector of length 1 in the direction of v, however short or long v is.
// The zero vector stays zero. Each component is within half a ULP plus 2^-56.
func (v Vec2[T]) Normalize() Vec2[T] {
	x, y := float64(v.X), float64(v.Y)
	if v != (Vec2[T]{}) {
		scale := unitScale(float64(x*x) + float64(y*y))
		ux, sureX := roundUnit[T](x * scale)
		uy, sureY := roundUnit[T](y * scale)
		if sureX && sureY {
			return Vec2[T]{ux, uy}
		}
	}
	u := Vec3[T]{v.X, v.Y, 0}.preciseUnit()
	return Vec2[T]{u.X, u.Y}
}
