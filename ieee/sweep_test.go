package ieee_test

import (
	"flag"
	"math"
	"testing"

	"github.com/samebits/samebits/ieee"
)

var sweepAll = flag.Bool("sweep", false, "check each one-argument float32 function on all 2^32 inputs (minutes)")

// TestSweep shows that each float32 function of one argument is correctly rounded. Package math, which shares no code
// with ours, vouches for a result if it rounds to the same float32 with a wide margin. The oracle judges all the others.
// Without -sweep it takes one input in 30,011, so that the sweep itself stays in working order.
func TestSweep(t *testing.T) {
	stride := uint64(30011)
	if *sweepAll {
		stride = 1
	}
	for _, f := range functions {
		if f.arity != 1 {
			continue
		}
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			asked := 0
			for bits := uint64(0); bits < 1<<32; bits += stride {
				x := math.Float32frombits(uint32(bits))
				got, near := f.single(x, 0), f.standard(float64(x), 0)
				const margin = 0x1p-44 // 256 ULP of a float64
				if matches32(got, float32(near*(1-margin))) && matches32(got, float32(near*(1+margin))) {
					continue
				}
				asked++
				if want := nearest32(f, x); !identical32(got, want) {
					t.Errorf("%s32(%x) = %x, want %x", f.name, x, got, want)
				}
			}
			t.Logf("%d results needed the oracle", asked)
		})
	}
	t.Run("Sincos", func(t *testing.T) {
		t.Parallel()
		for bits := uint64(0); bits < 1<<32; bits += stride {
			x := math.Float32frombits(uint32(bits))
			if sin, cos := ieee.Sincos32(x); !identical32(sin, ieee.Sin32(x)) || !identical32(cos, ieee.Cos32(x)) {
				t.Fatalf("Sincos32(%x) = %x, %x", x, sin, cos)
			}
		}
	})
}

// At these the float64 result lies exactly between two float32s, and rounding that again would go the wrong way.
func TestFloat32IsRoundedOnce(t *testing.T) {
	hard := map[string][]float32{"Sin": {0x1.33333p+13}, "Log": {0x1.827a74p-7, 0x1.2f1fd6p+3, 0x1.bacb4ap+25, 0x1.b121a6p+76, 0x1.6351d8p+95}}
	for _, f := range functions {
		for _, x := range hard[f.name] {
			if got, want, twice := f.single(x, 0), nearest32(f, x), float32(f.double(float64(x), 0)); got != want || twice == want {
				t.Errorf("%s32(%x) = %x, want %x; through float64 it is %x", f.name, x, got, want, twice)
			}
		}
	}
}

// nearest32 rounds the oracle's value. It first drops the oracle's own error, so that 2^-150 is the tie that it is.
func nearest32(f function, x float32) float32 {
	want := f.truth(float64(x), 0)
	if want == nil {
		return float32(f.standard(float64(x), 0))
	}
	rounded, _ := want.SetPrec(100).Float32()
	return rounded
}
