package scenarios

import (
	"math"

	"github.com/samebits/samebits/fixed"
)

// sweepNumber is what Q16 and Q32 have in common.
type sweepNumber[T any] interface {
	fixed.Number
	Abs() T
	Floor() T
	Ceil() T
	Round() T
	Trunc() T
	Sqrt() T
	Sin() T
	Cos() T
	Tan() T
	Asin() T
	Acos() T
	Atan() T
	Exp() T
	Exp2() T
	Log() T
	Log2() T
	Mul(T) T
	Div(T) T
	MulFloor(T) T
	DivTrunc(T) T
	Mod(T) T
	AddSat(T) T
	SubSat(T) T
	Hypot(T) T
	Atan2(T) T
	Pow(T) T
	MulDiv(T, T) T
	Lerp(T, T) T
	Clamp(T, T) T
	SinCos() (T, T)
	Int() int
	Float32() float32
	Float64() float64
	String() string
}

func sweepScalars[T sweepNumber[T]](d *sweepDigests, x, y, z T) {
	digest(d, "Abs", x.Abs())
	digest(d, "Floor", x.Floor())
	digest(d, "Ceil", x.Ceil())
	digest(d, "Round", x.Round())
	digest(d, "Trunc", x.Trunc())
	digest(d, "Sqrt", x.Sqrt())
	digest(d, "Sin", x.Sin())
	digest(d, "Cos", x.Cos())
	digest(d, "Tan", x.Tan())
	digest(d, "Asin", x.Asin())
	digest(d, "Acos", x.Acos())
	digest(d, "Atan", x.Atan())
	digest(d, "Exp", x.Exp())
	digest(d, "Exp2", x.Exp2())
	digest(d, "Log", x.Log())
	digest(d, "Log2", x.Log2())
	digest(d, "Mul", x.Mul(y))
	digest(d, "Div", x.Div(y))
	digest(d, "MulFloor", x.MulFloor(y))
	digest(d, "DivTrunc", x.DivTrunc(y))
	digest(d, "Mod", x.Mod(y))
	digest(d, "AddSat", x.AddSat(y))
	digest(d, "SubSat", x.SubSat(y))
	digest(d, "Hypot", x.Hypot(y))
	digest(d, "Atan2", x.Atan2(y))
	digest(d, "Pow", x.Pow(y))
	digest(d, "MulDiv", x.MulDiv(y, z))
	digest(d, "Lerp", x.Lerp(y, z))
	digest(d, "Clamp", x.Clamp(y, z))
	sin, cos := x.SinCos()
	digest(d, "SinCos", sin, cos)
	digest(d, "Int", int64(x.Int()))
	digest(d, "Float32", uint64(math.Float32bits(x.Float32())))
	digest(d, "Float64", math.Float64bits(x.Float64()))
}

func sweepVectors[T fixed.Number](d *sweepDigests, args [7]T) {
	s := args[6]
	v, w := fixed.Vec2[T]{X: args[0], Y: args[1]}, fixed.Vec2[T]{X: args[3], Y: args[4]}
	vec2 := func(name string, v fixed.Vec2[T]) { digest(d, name, v.X, v.Y) }
	vec2("Vec2.Add", v.Add(w))
	vec2("Vec2.Sub", v.Sub(w))
	vec2("Vec2.Neg", v.Neg())
	vec2("Vec2.Scale", v.Scale(s))
	vec2("Vec2.Lerp", v.Lerp(w, s))
	vec2("Vec2.Normalize", v.Normalize())
	vec2("Vec2.Rotate", v.Rotate(s))
	vec2("Vec2.Perp", v.Perp())
	digest(d, "Vec2.Dot", v.Dot(w))
	digest(d, "Vec2.Length", v.Length())
	digest(d, "Vec2.LengthSquared", v.LengthSquared())
	digest(d, "Vec2.Distance", v.Distance(w))
	digest(d, "Vec2.DistanceSquared", v.DistanceSquared(w))
	digest(d, "Vec2.Cross", v.Cross(w))

	p, q := fixed.Vec3[T]{X: v.X, Y: v.Y, Z: args[2]}, fixed.Vec3[T]{X: w.X, Y: w.Y, Z: args[5]}
	vec3 := func(name string, v fixed.Vec3[T]) { digest(d, name, v.X, v.Y, v.Z) }
	vec3("Vec3.Add", p.Add(q))
	vec3("Vec3.Sub", p.Sub(q))
	vec3("Vec3.Neg", p.Neg())
	vec3("Vec3.Scale", p.Scale(s))
	vec3("Vec3.Lerp", p.Lerp(q, s))
	vec3("Vec3.Normalize", p.Normalize())
	vec3("Vec3.Rotate", p.Rotate(q, s))
	vec3("Vec3.Cross", p.Cross(q))
	digest(d, "Vec3.Dot", p.Dot(q))
	digest(d, "Vec3.Length", p.Length())
	digest(d, "Vec3.LengthSquared", p.LengthSquared())
	digest(d, "Vec3.Distance", p.Distance(q))
	digest(d, "Vec3.DistanceSquared", p.DistanceSquared(q))

	// Each radius is a rounded distance, so the answer hangs on the last bit.
	box2 := fixed.Box2[T]{Min: w, Max: w.Add(fixed.Vec2[T]{X: s, Y: s})}
	circle := fixed.Circle[T]{Center: v, Radius: v.Distance(w)}
	d.flag("Box2.Contains", box2.Contains(v))
	d.flag("Box2.Overlaps", box2.Overlaps(fixed.Box2[T]{Min: v, Max: v.Neg()}))
	d.flag("Circle.Contains", circle.Contains(w))
	d.flag("Circle.Overlaps", circle.Overlaps(fixed.Circle[T]{Center: w, Radius: s % 2}))
	d.flag("Circle.OverlapsBox", circle.OverlapsBox(box2))

	box3 := fixed.Box3[T]{Min: q, Max: q.Add(fixed.Vec3[T]{X: s, Y: s, Z: s})}
	sphere := fixed.Sphere[T]{Center: p, Radius: p.Distance(q)}
	d.flag("Box3.Contains", box3.Contains(p))
	d.flag("Box3.Overlaps", box3.Overlaps(fixed.Box3[T]{Min: p, Max: p.Neg()}))
	d.flag("Sphere.Contains", sphere.Contains(q))
	d.flag("Sphere.Overlaps", sphere.Overlaps(fixed.Sphere[T]{Center: q, Radius: s % 2}))
	d.flag("Sphere.OverlapsBox", sphere.OverlapsBox(box3))
}
