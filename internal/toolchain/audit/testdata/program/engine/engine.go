package engine

import "math"

//go:noinline
func Advance(x, v, dt float64) float64 { return x + v*dt }

//go:noinline
func Rounded(x, v, dt float64) float64 { return x + float64(v*dt) }

//go:noinline
func Deliberate(x, v, dt float64) float64 { return math.FMA(v, dt, x) + 1 }

//go:noinline
func Mixed(x, v, dt float64) float64 { return math.FMA(v, dt, x) + x*v }
