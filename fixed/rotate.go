package fixed

// Rotate returns v turned by angle, from the X axis toward the Y axis. It uses a sine and cosine of 62 bits, so each
// component is within half a ULP plus 2^-56 of the length of v.
func (v Vec2[T]) Rotate(angle T) Vec2[T] {
	s, c := preciseSinCos(Q32(angle) << (32 - fracBits[T]()))
	sin, cos, x, y := Q32(s), Q32(c), Q32(v.X), Q32(v.Y)
	return Vec2[T]{
		saturate[T](product(x, cos).sub(product(y, sin)).shiftRound(62)),
		saturate[T](product(x, sin).add(product(y, cos)).shiftRound(62)),
	}
}

// Rotate returns v turned by angle about axis, by the right-hand rule, as accurately as [Vec2.Rotate].
// The axis may have any length; a zero axis leaves v as it is.
func (v Vec3[T]) Rotate(axis Vec3[T], angle T) Vec3[T] {
	if axis == (Vec3[T]{}) {
		return v
	}
	x, y, z := direction(int64(axis.X), int64(axis.Y), int64(axis.Z))
	sin, cos := preciseSinCos(Q32(angle) << (32 - fracBits[T]()))
	// Rodrigues' matrix. A term may reach 2 and wrap, but each entry is within ±1.
	along := func(a, b int64) int64 {
		ab := mulF62(a, b)
		return ab - mulF62(ab, cos)
	}
	row := func(a, b, c int64) T {
		sum := product(Q32(v.X), Q32(a)).add(product(Q32(v.Y), Q32(b))).add(product(Q32(v.Z), Q32(c)))
		return saturate[T](sum.shiftRound(62))
	}
	xy, xz, yz := along(x, y), along(x, z), along(y, z)
	sx, sy, sz := mulF62(sin, x), mulF62(sin, y), mulF62(sin, z)
	return Vec3[T]{
		row(along(x, x)+cos, xy-sz, xz+sy),
		row(xy+sz, along(y, y)+cos, yz-sx),
		row(xz-sy, yz+sx, along(z, z)+cos),
	}
}

// mulF62 multiplies numbers with 62 fraction bits, rounding toward zero so that mirrored inputs stay mirrored.
func mulF62(a, b int64) int64 {
	p := mul64(magnitude(a), magnitude(b))
	return withSign(int64(p.hi<<2|p.lo>>62), a^b)
}
