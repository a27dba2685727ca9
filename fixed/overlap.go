package fixed

// Box2 is an axis-aligned box in the plane, with its boundary: boxes that touch overlap.
// It is empty if Min exceeds Max on any axis. Its tests are exact.
type Box2[T Number] struct{ Min, Max Vec2[T] }

// Contains reports whether p is in b.
func (b Box2[T]) Contains(p Vec2[T]) bool { return b.Overlaps(Box2[T]{p, p}) }

// Overlaps reports whether b and other share a point.
func (b Box2[T]) Overlaps(other Box2[T]) bool {
	return max(b.Min.X, other.Min.X) <= min(b.Max.X, other.Max.X) &&
		max(b.Min.Y, other.Min.Y) <= min(b.Max.Y, other.Max.Y)
}

// Circle is a disc, with its boundary: two that touch overlap.
// It is empty if Radius is negative. Its tests are exact.
type Circle[T Number] struct {
	Center Vec2[T]
	Radius T
}

// Contains reports whether p is in c.
func (c Circle[T]) Contains(p Vec2[T]) bool { return c.Overlaps(Circle[T]{Center: p}) }

// Overlaps reports whether c and other share a point.
func (c Circle[T]) Overlaps(other Circle[T]) bool {
	return c.Radius >= 0 && other.Radius >= 0 &&
		c.Center.squaredGap(other.Center).atMost(square(uint64(c.Radius)+uint64(other.Radius)))
}

// OverlapsBox reports whether c and b share a point.
func (c Circle[T]) OverlapsBox(b Box2[T]) bool {
	nearest := Vec2[T]{
		min(max(c.Center.X, b.Min.X), b.Max.X),
		min(max(c.Center.Y, b.Min.Y), b.Max.Y),
	}
	return b.Contains(nearest) && c.Contains(nearest)
}

// Box3 is an axis-aligned box in space, with its boundary: boxes that touch overlap.
// It is empty if Min exceeds Max on any axis. Its tests are exact.
type Box3[T Number] struct{ Min, Max Vec3[T] }

// Contains reports whether p is in b.
func (b Box3[T]) Contains(p Vec3[T]) bool { return b.Overlaps(Box3[T]{p, p}) }

// Overlaps reports whether b and other share a point.
func (b Box3[T]) Overlaps(other Box3[T]) bool {
	return max(b.Min.X, other.Min.X) <= min(b.Max.X, other.Max.X) &&
		max(b.Min.Y, other.Min.Y) <= min(b.Max.Y, other.Max.Y) &&
		max(b.Min.Z, other.Min.Z) <= min(b.Max.Z, other.Max.Z)
}

// Sphere is a solid ball, with its boundary: two that touch overlap.
// It is empty if Radius is negative. Its tests are exact.
type Sphere[T Number] struct {
	Center Vec3[T]
	Radius T
}

// Contains reports whether p is in s.
func (s Sphere[T]) Contains(p Vec3[T]) bool { return s.Overlaps(Sphere[T]{Center: p}) }

// Overlaps reports whether s and other share a point.
func (s Sphere[T]) Overlaps(other Sphere[T]) bool {
	return s.Radius >= 0 && other.Radius >= 0 &&
		s.Center.squaredGap(other.Center).atMost(square(uint64(s.Radius)+uint64(other.Radius)))
}

// OverlapsBox reports whether s and b share a point.
func (s Sphere[T]) OverlapsBox(b Box3[T]) bool {
	nearest := Vec3[T]{
		min(max(s.Center.X, b.Min.X), b.Max.X),
		min(max(s.Center.Y, b.Min.Y), b.Max.Y),
		min(max(s.Center.Z, b.Min.Z), b.Max.Z),
	}
	return b.Contains(nearest) && s.Contains(nearest)
}
