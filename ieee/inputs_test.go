package ieee_test

import (
	"math"
	"math/rand/v2"

	"github.com/samebits/samebits/ieee"
)

// A function is given two arguments, and may ignore the second.
type function struct {
	name     string
	arity    int
	double   func(x, y float64) float64
	single   func(x, y float32) float32
	standard func(x, y float64) float64
}

func unary(name string, double func(float64) float64, single func(float32) float32, standard func(float64) float64) function {
	return function{
		name, 1,
		func(x, _ float64) float64 { return double(x) },
		func(x, _ float32) float32 { return single(x) },
		func(x, _ float64) float64 { return standard(x) },
	}
}

var functions = []function{
	unary("Sin", ieee.Sin, ieee.Sin32, math.Sin),
	unary("Cos", ieee.Cos, ieee.Cos32, math.Cos),
	unary("Tan", ieee.Tan, ieee.Tan32, math.Tan),
	unary("Asin", ieee.Asin, ieee.Asin32, math.Asin),
	unary("Acos", ieee.Acos, ieee.Acos32, math.Acos),
	unary("Atan", ieee.Atan, ieee.Atan32, math.Atan),
	unary("Exp", ieee.Exp, ieee.Exp32, math.Exp),
	unary("Exp2", ieee.Exp2, ieee.Exp232, math.Exp2),
	unary("Log", ieee.Log, ieee.Log32, math.Log),
	unary("Log2", ieee.Log2, ieee.Log232, math.Log2),
	unary("Log10", ieee.Log10, ieee.Log1032, math.Log10),
	unary("Cbrt", ieee.Cbrt, ieee.Cbrt32, math.Cbrt),
	unary("Tanh", ieee.Tanh, ieee.Tanh32, math.Tanh),
	{"Atan2", 2, ieee.Atan2, ieee.Atan232, math.Atan2},
	{"Hypot", 2, ieee.Hypot, ieee.Hypot32, math.Hypot},
	{"Pow", 2, ieee.Pow, ieee.Pow32, math.Pow},
}

func bothSigns(values ...float64) []float64 {
	var all []float64
	for _, x := range values {
		all = append(all, x, -x)
	}
	return all
}

// edges returns the values at which some function changes its method, overflows or is hard to reduce, each with its
// neighbours.
func edges() []float64 {
	var all []float64
	for _, x := range []float64{
		0x1p-1073, 0x1p-1022, 0x1p-1020, 0x1p-400, 0x1p-149, 0x1p-126, 0x1p-60, 0x1p-27, 0x1p-7, 0x1p-6, 0x1p-4, 0.5, 1, 2, 3,
		8, 19.06, 32, 64, 512, 0x1p18, 0x1p53, 0x1p54, 0x1p60, 0x1p64, math.MaxFloat32, 0x1p400, 0x1.ffffffffffffep1023,
		1024, 1022, 1074, 1075, 1024 * math.Ln2, 1022 * math.Ln2, 1075 * math.Ln2, 128, 150,
		math.Pi / 256, math.Pi / 128, math.Pi / 4, math.Pi / 2, math.Pi, 29 * math.Pi / 2, 6381956970095103 * 0x1p797,
	} {
		all = append(all, bothSigns(math.Nextafter(x, 0), x, math.Nextafter(x, math.Inf(1)))...)
	}
	return all
}

// awkward draws finite values of every size, many of them next to a point where bits cancel.
func awkward(r *rand.Rand) float64 {
	x := 2*r.Float64() - 1
	switch r.UintN(8) {
	case 0:
		return math.Ldexp(x, r.IntN(2098)-1074)
	case 1:
		return math.Copysign(1+math.Ldexp(r.Float64()-0.5, -r.IntN(53)), x)
	case 2:
		return math.Round(math.Ldexp(x, r.IntN(22)))*math.Pi/2 + math.Ldexp(x, -r.IntN(60))
	case 3:
		return 1100 * x
	case 4:
		return math.Ldexp(x, r.IntN(140)-70)
	}
	return math.Ldexp(x, r.IntN(14)-7)
}

// partner draws a second argument that makes an interesting pair with x.
func partner(r *rand.Rand, name string, x float64) float64 {
	switch {
	case r.UintN(4) == 0:
		return awkward(r)
	case name != "Pow":
		return x * math.Ldexp(2*r.Float64()-1, r.IntN(20)-10)
	}
	y := (r.Float64()*2110 - 1080) / math.Log2(math.Abs(x)) // the whole range of results
	if r.UintN(2) == 0 {
		y /= 7 // and that of float32
	}
	if x < 0 {
		return math.Round(y)
	}
	return y
}
