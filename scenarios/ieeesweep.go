package scenarios

import (
	"math"
	"slices"

	"github.com/samebits/samebits/ieee"
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/rng"
)

const ieeeSweepRounds = 64

// An ieeeSweep runs every function of package ieee on values of every kind, and keeps a digest for each as a sweep
// does. Its golden is what freezes the package's bits, those of NaNs included.
type ieeeSweep struct {
	random rng.Rand
	ieee   sweepDigests
}

func newIEEESweep(seed uint64) sim.Simulation {
	s := &ieeeSweep{random: rng.New(seed)}
	s.Step(0, []sim.Input{nil})
	return s
}

func (s *ieeeSweep) Step(tick int, inputs []sim.Input) {
	r := rng.ForEvent(s.random.Uint64(), tick, rng.SeedFrom(inputs[0]))
	for range ieeeSweepRounds {
		s.ieee.next = 0
		x, y := ieeeArgument(&r), ieeeArgument(&r)
		sweepFunctions(&s.ieee, x, y)
		sweepConversions(&s.ieee, x)
		sweepComplex(&s.ieee, complex(x, y), complex(ieeeArgument(&r), ieeeArgument(&r)))
	}
}

func (s *ieeeSweep) State(w *sim.Writer) {
	w.Value("random", s.random)
	s.ieee.write(w, "ieee")
}

func (s *ieeeSweep) Save() any      { return s.clone() }
func (s *ieeeSweep) Load(saved any) { *s = *saved.(*ieeeSweep).clone() }

func (s *ieeeSweep) clone() *ieeeSweep {
	c := *s
	c.ieee.entries = slices.Clone(s.ieee.entries)
	return &c
}

// ieeeArgument is sweepFloat, but it also draws every exponent, and most often the small ones.
func ieeeArgument(r *rng.Rand) float64 {
	exponent := uint64(1023 + r.Between(-8, 10))
	switch r.IntN(8) {
	case 0:
		exponent = r.Uint64N(0x7ff)
	case 1, 2:
		return sweepFloat(r)
	}
	return math.Float64frombits(r.Uint64()&^(0x7ff<<52) | exponent<<52)
}

func digest64(d *sweepDigests, name string, x float64) { digest(d, name, math.Float64bits(x)) }
func digest32(d *sweepDigests, name string, x float32) { digest(d, name, uint64(math.Float32bits(x))) }

var ieeeFunctions = [...]struct {
	name, name32 string
	double       func(float64) float64
	single       func(float32) float32
}{
	{"Sin", "Sin32", ieee.Sin, ieee.Sin32},
	{"Cos", "Cos32", ieee.Cos, ieee.Cos32},
	{"Tan", "Tan32", ieee.Tan, ieee.Tan32},
	{"Asin", "Asin32", ieee.Asin, ieee.Asin32},
	{"Acos", "Acos32", ieee.Acos, ieee.Acos32},
	{"Atan", "Atan32", ieee.Atan, ieee.Atan32},
	{"Exp", "Exp32", ieee.Exp, ieee.Exp32},
	{"Exp2", "Exp232", ieee.Exp2, ieee.Exp232},
	{"Log", "Log32", ieee.Log, ieee.Log32},
	{"Log2", "Log232", ieee.Log2, ieee.Log232},
	{"Log10", "Log1032", ieee.Log10, ieee.Log1032},
	{"Cbrt", "Cbrt32", ieee.Cbrt, ieee.Cbrt32},
	{"Tanh", "Tanh32", ieee.Tanh, ieee.Tanh32},
}

func sweepFunctions(d *sweepDigests, x, y float64) {
	a, b := float32(x), float32(y)
	for _, f := range ieeeFunctions {
		digest64(d, f.name, f.double(x))
		digest32(d, f.name32, f.single(a))
	}
	sin, cos := ieee.Sincos(x)
	digest(d, "Sincos", math.Float64bits(sin), math.Float64bits(cos))
	sin32, cos32 := ieee.Sincos32(a)
	digest(d, "Sincos32", uint64(math.Float32bits(sin32)), uint64(math.Float32bits(cos32)))
	digest64(d, "Atan2", ieee.Atan2(y, x))
	digest32(d, "Atan232", ieee.Atan232(b, a))
	digest64(d, "Hypot", ieee.Hypot(x, y))
	digest32(d, "Hypot32", ieee.Hypot32(a, b))
	digest64(d, "Pow", ieee.Pow(x, y))
	digest32(d, "Pow32", ieee.Pow32(a, b))

	// An unrounded product on the way in or out would be fused with a function that was inlined.
	digest(d, "inlined", ieee.ToInt[int64](0x1p50*(ieee.Exp(x*y)+ieee.Exp2(x*y)+ieee.Sin(x*y)+ieee.Log(x*y)+ieee.Pow(x, 2))))
}

func sweepConversions(d *sweepDigests, x float64) {
	digest(d, "ToInt", int64(ieee.ToInt[int8](x)), int64(ieee.ToInt[int16](x)), int64(ieee.ToInt[int32](float32(x))), ieee.ToInt[int64](x))
	digest(d, "ToUint", uint64(ieee.ToInt[uint8](x)), uint64(ieee.ToInt[uint16](x)), uint64(ieee.ToInt[uint32](x)), ieee.ToInt[uint64](float32(x)))
}

func sweepComplex(d *sweepDigests, x, y complex128) {
	product, quotient := ieee.ComplexMul(x, y), ieee.ComplexDiv(x, y)
	digest(d, "ComplexMul", math.Float64bits(real(product)), math.Float64bits(imag(product)))
	digest(d, "ComplexDiv", math.Float64bits(real(quotient)), math.Float64bits(imag(quotient)))
	short := ieee.ComplexDiv(ieee.ComplexMul(complex64(x), complex64(y)), complex64(x))
	digest(d, "complex64", uint64(math.Float32bits(real(short))), uint64(math.Float32bits(imag(short))))
}
