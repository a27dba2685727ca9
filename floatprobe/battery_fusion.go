package floatprobe

import "slices"

// Each shape is written as a game would write it, over values loaded from memory, and is the only
// use of its product. Architectures differ in which shapes they fuse.
var fusionBatteries = slices.Concat(
	bothWidths(Fusion, "fusion#(a*b+c)", productPlus[float32], productPlus[float64]),
	bothWidths(Fusion, "fusion#(a*b-c)", productMinus[float32], productMinus[float64]),
	bothWidths(Fusion, "fusion#(c-a*b)", minusProduct[float32], minusProduct[float64]),
	bothWidths(Fusion, "fusion#(-(a*b)-c)", negatedProductMinus[float32], negatedProductMinus[float64]),
	bothWidths(Fusion, "fusion#(a*b+c*d)", dotProduct[float32], dotProduct[float64]),
	bothWidths(Fusion, "fusion#(a*b-c*d)", crossProduct[float32], crossProduct[float64]),
	bothWidths(Fusion, "fusion#(inlined)", inlinedProduct[float32], inlinedProduct[float64]),
	// Go multiplies complex64 values in float64, where their products are exact: fusion can't show.
	[]battery{{"fusion64(complex)", Fusion, complexProduct}},
)

func productPlus[F float](l *lane[F]) {
	for in := l.ordinary; len(in) >= 3; in = in[1:] {
		l.floats = append(l.floats, in[0]*in[1]+in[2])
	}
}

func productMinus[F float](l *lane[F]) {
	for in := l.ordinary; len(in) >= 3; in = in[1:] {
		l.floats = append(l.floats, in[0]*in[1]-in[2])
	}
}

func minusProduct[F float](l *lane[F]) {
	for in := l.ordinary; len(in) >= 3; in = in[1:] {
		l.floats = append(l.floats, in[2]-in[0]*in[1])
	}
}

func negatedProductMinus[F float](l *lane[F]) {
	for in := l.ordinary; len(in) >= 3; in = in[1:] {
		l.floats = append(l.floats, -(in[0]*in[1])-in[2])
	}
}

func dotProduct[F float](l *lane[F]) {
	for in := l.ordinary; len(in) >= 4; in = in[1:] {
		l.floats = append(l.floats, in[0]*in[1]+in[2]*in[3])
	}
}

func crossProduct[F float](l *lane[F]) {
	for in := l.ordinary; len(in) >= 4; in = in[1:] {
		l.floats = append(l.floats, in[0]*in[1]-in[2]*in[3])
	}
}

// inlinedProduct fuses only if times is inlined, which tells a debug build from a release build.
func inlinedProduct[F float](l *lane[F]) {
	for in := l.ordinary; len(in) >= 3; in = in[1:] {
		step := times(in[0], in[1])
		l.floats = append(l.floats, in[2]+step)
	}
}

func times[F float](a, b F) F { return a * b }

func complexProduct(r *rig) {
	l := &r.double
	for in := l.ordinary; len(in) >= 4; in = in[1:] {
		x, y := complex(in[0], in[1]), complex(in[2], in[3])
		product, quotient := x*y, x/y
		l.floats = append(l.floats, real(product), imag(product), real(quotient), imag(quotient))
	}
}

// fuses reports whether a multiply-add of either width skips the rounding of its product. It looks
// at the very code that the batteries run.
func (r *rig) fuses() bool { return laneFuses(&r.single) || laneFuses(&r.double) }

func laneFuses[F float](l *lane[F]) bool {
	l.floats = l.floats[:0]
	productPlus(l)
	for i, got := range l.floats {
		if got != F(l.ordinary[i]*l.ordinary[i+1])+l.ordinary[i+2] {
			return true
		}
	}
	return false
}
