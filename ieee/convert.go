package ieee

import "unsafe"

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// ToInt converts x to the integer type I, as in ToInt[int32](x). Like Go's own conversion it rounds toward zero.
// Where Go leaves the result to the platform, it gives the nearest value of I, and 0 for NaN.
//
// The limits of int, uint and uintptr still depend on the platform.
func ToInt[I integer, F ~float32 | ~float64](x F) I {
	var least I
	if ^least < 0 {
		least = 1 << (8*unsafe.Sizeof(least) - 1)
	}
	// The greatest I may round up to a float, but then no float lies between the two.
	switch f := float64(x); {
	case f >= float64(^least):
		return ^least
	case f > float64(least):
		return I(f)
	case f < 0:
		return least
	}
	return 0
}
