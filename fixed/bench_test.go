package fixed_test

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	. "github.com/samebits/samebits/fixed"
)

// benchInputs is more than a branch predictor can learn.
const benchInputs = 1 << 16

type columns[T any] struct{ x, y, out [benchInputs]T }

type (
	floats = columns[float64]
	q32s   = columns[Q32]
	q16s   = columns[Q16]
)

type span struct{ lo, hi float64 }

// Each loop is written out so that the operation inlines where it would in a game.
var speedCases = []struct {
	name  string
	x, y  span
	float func(*floats)
	q32   func(*q32s)
	q16   func(*q16s)
}{
	{"Mul", span{-100, 100}, span{-100, 100}, func(c *floats) {
		for i, x := range &c.x {
			c.out[i] = x * c.y[i]
		}
	}, func(c *q32s) {
		for i, x := range &c.x {
			c.out[i] = x.Mul(c.y[i])
		}
	}, func(c *q16s) {
		for i, x := range &c.x {
			c.out[i] = x.Mul(c.y[i])
		}
	}},
	{"Div", span{-100, 100}, span{-100, 100}, func(c *floats) {
		for i, x := range &c.x {
			c.out[i] = x / c.y[i]
		}
	}, func(c *q32s) {
		for i, x := range &c.x {
			c.out[i] = x.Div(c.y[i])
		}
	}, func(c *q16s) {
		for i, x := range &c.x {
			c.out[i] = x.Div(c.y[i])
		}
	}},
	{"Sqrt", span{0, 10000}, span{}, func(c *floats) {
		for i, x := range &c.x {
			c.out[i] = math.Sqrt(x)
		}
	}, func(c *q32s) {
		for i, x := range &c.x {
			c.out[i] = x.Sqrt()
		}
	}, func(c *q16s) {
		for i, x := range &c.x {
			c.out[i] = x.Sqrt()
		}
	}},
	{"Sin", span{-10, 10}, span{}, func(c *floats) {
		for i, x := range &c.x {
			c.out[i] = math.Sin(x)
		}
	}, func(c *q32s) {
		for i, x := range &c.x {
			c.out[i] = x.Sin()
		}
	}, func(c *q16s) {
		for i, x := range &c.x {
			c.out[i] = x.Sin()
		}
	}},
	{"Tan", span{-10, 10}, span{}, func(c *floats) {
		for i, x := range &c.x {
			c.out[i] = math.Tan(x)
		}
	}, func(c *q32s) {
		for i, x := range &c.x {
			c.out[i] = x.Tan()
		}
	}, func(c *q16s) {
		for i, x := range &c.x {
			c.out[i] = x.Tan()
		}
	}},
	{"Asin", span{-1, 1}, span{}, func(c *floats) {
		for i, x := range &c.x {
			c.out[i] = math.Asin(x)
		}
	}, func(c *q32s) {
		for i, x := range &c.x {
			c.out[i] = x.Asin()
		}
	}, func(c *q16s) {
		for i, x := range &c.x {
			c.out[i] = x.Asin()
		}
	}},
	{"Atan2", span{-100, 100}, span{-100, 100}, func(c *floats) {
		for i, x := range &c.x {
			c.out[i] = math.Atan2(x, c.y[i])
		}
	}, func(c *q32s) {
		for i, x := range &c.x {
			c.out[i] = x.Atan2(c.y[i])
		}
	}, func(c *q16s) {
		for i, x := range &c.x {
			c.out[i] = x.Atan2(c.y[i])
		}
	}},
	{"Exp", span{-10, 10}, span{}, func(c *floats) {
		for i, x := range &c.x {
			c.out[i] = math.Exp(x)
		}
	}, func(c *q32s) {
		for i, x := range &c.x {
			c.out[i] = x.Exp()
		}
	}, func(c *q16s) {
		for i, x := range &c.x {
			c.out[i] = x.Exp()
		}
	}},
	{"Log", span{0, 10000}, span{}, func(c *floats) {
		for i, x := range &c.x {
			c.out[i] = math.Log(x)
		}
	}, func(c *q32s) {
		for i, x := range &c.x {
			c.out[i] = x.Log()
		}
	}, func(c *q16s) {
		for i, x := range &c.x {
			c.out[i] = x.Log()
		}
	}},
	{"Pow", span{0, 10}, span{-4, 4}, func(c *floats) {
		for i, x := range &c.x {
			c.out[i] = math.Pow(x, c.y[i])
		}
	}, func(c *q32s) {
		for i, x := range &c.x {
			c.out[i] = x.Pow(c.y[i])
		}
	}, func(c *q16s) {
		for i, x := range &c.x {
			c.out[i] = x.Pow(c.y[i])
		}
	}},
}

// BenchmarkSpeed times the three types in turn and keeps the best pass of each, so a busy machine spoils no ratio.
func BenchmarkSpeed(b *testing.B) {
	for _, c := range speedCases {
		b.Run(c.name, func(b *testing.B) {
			f, wide, short := new(floats), new(q32s), new(q16s)
			r := rand.New(rand.NewPCG(1, 2))
			for i := range benchInputs {
				f.x[i], f.y[i] = c.x.lo+r.Float64()*(c.x.hi-c.x.lo), c.y.lo+r.Float64()*(c.y.hi-c.y.lo)
				wide.x[i], wide.y[i] = Q32FromFloat(f.x[i]), Q32FromFloat(f.y[i])
				short.x[i], short.y[i] = Q16FromFloat(f.x[i]), Q16FromFloat(f.y[i])
			}
			best := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
			for b.Loop() {
				for i, pass := range []func(){func() { c.float(f) }, func() { c.q32(wide) }, func() { c.q16(short) }} {
					start := time.Now()
					pass()
					best[i] = min(best[i], float64(time.Since(start))/benchInputs)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(best[0], "float64-ns")
			b.ReportMetric(best[1]/best[0], "Q32/float64")
			b.ReportMetric(best[2]/best[0], "Q16/float64")
		})
	}
}
