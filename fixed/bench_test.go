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

type (
	floats = [benchInputs]float64
	q32s   = [benchInputs]Q32
	q16s   = [benchInputs]Q16
)

type span struct{ lo, hi float64 }

// Each loop is written out so that the operation inlines where it would in a game.
var speedCases = []struct {
	name  string
	x, y  span
	float func(xs, ys, out *floats)
	q32   func(xs, ys, out *q32s)
	q16   func(xs, ys, out *q16s)
}{
	{"Mul", span{-100, 100}, span{-100, 100}, func(xs, ys, out *floats) {
		for i, x := range xs {
			out[i] = x * ys[i]
		}
	}, func(xs, ys, out *q32s) {
		for i, x := range xs {
			out[i] = x.Mul(ys[i])
		}
	}, func(xs, ys, out *q16s) {
		for i, x := range xs {
			out[i] = x.Mul(ys[i])
		}
	}},
	{"Div", span{-100, 100}, span{-100, 100}, func(xs, ys, out *floats) {
		for i, x := range xs {
			out[i] = x / ys[i]
		}
	}, func(xs, ys, out *q32s) {
		for i, x := range xs {
			out[i] = x.Div(ys[i])
		}
	}, func(xs, ys, out *q16s) {
		for i, x := range xs {
			out[i] = x.Div(ys[i])
		}
	}},
	{"Sqrt", span{0, 10000}, span{}, func(xs, _, out *floats) {
		for i, x := range xs {
			out[i] = math.Sqrt(x)
		}
	}, func(xs, _, out *q32s) {
		for i, x := range xs {
			out[i] = x.Sqrt()
		}
	}, func(xs, _, out *q16s) {
		for i, x := range xs {
			out[i] = x.Sqrt()
		}
	}},
	{"Sin", span{-10, 10}, span{}, func(xs, _, out *floats) {
		for i, x := range xs {
			out[i] = math.Sin(x)
		}
	}, func(xs, _, out *q32s) {
		for i, x := range xs {
			out[i] = x.Sin()
		}
	}, func(xs, _, out *q16s) {
		for i, x := range xs {
			out[i] = x.Sin()
		}
	}},
	{"Tan", span{-10, 10}, span{}, func(xs, _, out *floats) {
		for i, x := range xs {
			out[i] = math.Tan(x)
		}
	}, func(xs, _, out *q32s) {
		for i, x := range xs {
			out[i] = x.Tan()
		}
	}, func(xs, _, out *q16s) {
		for i, x := range xs {
			out[i] = x.Tan()
		}
	}},
	{"Asin", span{-1, 1}, span{}, func(xs, _, out *floats) {
		for i, x := range xs {
			out[i] = math.Asin(x)
		}
	}, func(xs, _, out *q32s) {
		for i, x := range xs {
			out[i] = x.Asin()
		}
	}, func(xs, _, out *q16s) {
		for i, x := range xs {
			out[i] = x.Asin()
		}
	}},
	{"Atan2", span{-100, 100}, span{-100, 100}, func(xs, ys, out *floats) {
		for i, x := range xs {
			out[i] = math.Atan2(x, ys[i])
		}
	}, func(xs, ys, out *q32s) {
		for i, x := range xs {
			out[i] = x.Atan2(ys[i])
		}
	}, func(xs, ys, out *q16s) {
		for i, x := range xs {
			out[i] = x.Atan2(ys[i])
		}
	}},
	{"Exp", span{-10, 10}, span{}, func(xs, _, out *floats) {
		for i, x := range xs {
			out[i] = math.Exp(x)
		}
	}, func(xs, _, out *q32s) {
		for i, x := range xs {
			out[i] = x.Exp()
		}
	}, func(xs, _, out *q16s) {
		for i, x := range xs {
			out[i] = x.Exp()
		}
	}},
	{"Log", span{0, 10000}, span{}, func(xs, _, out *floats) {
		for i, x := range xs {
			out[i] = math.Log(x)
		}
	}, func(xs, _, out *q32s) {
		for i, x := range xs {
			out[i] = x.Log()
		}
	}, func(xs, _, out *q16s) {
		for i, x := range xs {
			out[i] = x.Log()
		}
	}},
	{"Pow", span{0, 10}, span{-4, 4}, func(xs, ys, out *floats) {
		for i, x := range xs {
			out[i] = math.Pow(x, ys[i])
		}
	}, func(xs, ys, out *q32s) {
		for i, x := range xs {
			out[i] = x.Pow(ys[i])
		}
	}, func(xs, ys, out *q16s) {
		for i, x := range xs {
			out[i] = x.Pow(ys[i])
		}
	}},
}

// BenchmarkSpeed times the three types in turn and keeps the best pass of each, so a busy machine spoils no ratio.
func BenchmarkSpeed(b *testing.B) {
	for _, c := range speedCases {
		b.Run(c.name, func(b *testing.B) {
			f, wide, short := new([3]floats), new([3]q32s), new([3]q16s)
			r := rand.New(rand.NewPCG(1, 2))
			for i := range benchInputs {
				for k, s := range []span{c.x, c.y} {
					f[k][i] = s.lo + r.Float64()*(s.hi-s.lo)
					wide[k][i], short[k][i] = Q32FromFloat(f[k][i]), Q16FromFloat(f[k][i])
				}
			}
			passes := []func(){
				func() { c.float(&f[0], &f[1], &f[2]) },
				func() { c.q32(&wide[0], &wide[1], &wide[2]) },
				func() { c.q16(&short[0], &short[1], &short[2]) },
			}
			best := [3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}
			for b.Loop() {
				for i, pass := range passes {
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
