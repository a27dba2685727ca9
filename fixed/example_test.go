package fixed_test

import (
	"fmt"

	"github.com/samebits/samebits/fixed"
)

func Example() {
	gravity, dt := fixed.Q32FromRatio(-981, 100), fixed.Q32FromRatio(1, 60)
	height, speed := fixed.Q32FromInt(10), fixed.Q32(0)
	for range 60 {
		speed += gravity.Mul(dt)
		height += speed.Mul(dt)
	}
	fmt.Printf("%.3f m, %.2f m/s\n", height, speed)
	// Output: 5.013 m, -9.81 m/s
}

func ExampleParseQ16() {
	x, _ := fixed.ParseQ16("-0.1")
	fmt.Printf("%v is raw %d, exactly %.16f\n", x, x, x)
	_, err := fixed.ParseQ16("1,5")
	fmt.Println(err)
	// Output:
	// -0.1 is raw -6554, exactly -0.1000061035156250
	// fixed: parsing "1,5": invalid syntax: unexpected comma: the decimal point is ".", and digits are not grouped
}

func ExampleQ16_MulDiv() {
	damage, armour := fixed.Q16FromInt(900), fixed.Q16FromInt(300)
	// 900 × 100 does not fit in a Q16, but the result does.
	fmt.Println(damage.MulDiv(100*fixed.OneQ16, 100*fixed.OneQ16+armour))
	// Output: 225
}

func ExampleVec2() {
	type vec = fixed.Vec2[fixed.Q16]
	v := vec{X: 300 * fixed.OneQ16, Y: 400 * fixed.OneQ16}
	fmt.Println(v.Length(), v.Normalize(), v.Perp())
	// Output: 500 {0.6 0.8} {-400 300}
}

func ExampleCircle_OverlapsBox() {
	type vec = fixed.Vec2[fixed.Q32]
	const m = fixed.OneQ32
	wall := fixed.Box2[fixed.Q32]{Min: vec{X: 3 * m, Y: 4 * m}, Max: vec{X: 9 * m, Y: 9 * m}}
	ball := fixed.Circle[fixed.Q32]{Radius: 5 * m}
	fmt.Println(ball.OverlapsBox(wall))
	ball.Radius -= fixed.EpsilonQ32
	fmt.Println(ball.OverlapsBox(wall))
	// Output:
	// true
	// false
}
