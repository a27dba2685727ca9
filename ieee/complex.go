package ieee

import (
	"math"
	"unsafe"
)

type complexNumber interface{ ~complex64 | ~complex128 }

// ComplexMul returns x × y, as Go's operator does where nothing is fused. Each part is two rounded products and their
// sum, worked out in float64, so it can lose its last bits where they cancel.
func ComplexMul[C complexNumber](x, y C) C {
	a, b, c, d := real(complex128(x)), imag(complex128(x)), real(complex128(y)), imag(complex128(y))
	return fromParts[C](float64(a*c)-float64(b*d), float64(a*d)+float64(b*c))
}

// ComplexDiv returns x / y, as Go's operator does where nothing is fused, zeros and infinities included.
//
//go:noinline
func ComplexDiv[C complexNumber](x, y C) C {
	a, b, c, d := real(complex128(x)), imag(complex128(x)), real(complex128(y)), imag(complex128(y))
	// Smith's method divides through by the larger part of y, so that no square overflows.
	var re, im float64
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		size := mulAdd(ratio, d, c)
		re, im = mulAdd(b, ratio, a)/size, mulAdd(-a, ratio, b)/size
	} else {
		ratio := c / d
		size := mulAdd(ratio, c, d)
		re, im = mulAdd(a, ratio, b)/size, mulAdd(b, ratio, -a)/size
	}
	if re != re && im != im {
		// The operator finds the zeros and infinities among these by products with 0 and 1, which fusion can't change.
		special := complex128(x) / complex128(y)
		re, im = real(special), imag(special)
	}
	return fromParts[C](re, im)
}

func fromParts[C complexNumber](re, im float64) C {
	if re == re && im == im {
		return C(complex(re, im))
	}
	if re != re {
		re = nan()
	}
	if im != im {
		im = nan()
	}
	if unsafe.Sizeof(C(0)) == unsafe.Sizeof(complex64(0)) {
		return C(complex(narrow(re, 0), narrow(im, 0)))
	}
	return C(complex(re, im))
}
