package floatprobe

import "github.com/samebits/samebits/fixed"

var fixedBatteries = []battery{{"fixed", FixedPoint, func(r *rig) {
	fixedPoint(&r.double, 32, fixed.Q16FromFloat)
	fixedPoint(&r.double, 64, fixed.Q32FromFloat)
}}}

type fixedNumber[Q any] interface {
	fixed.Q16 | fixed.Q32
	Mul(Q) Q
	Div(Q) Q
	Sqrt() Q
	Hypot(Q) Q
}

// fixedPoint runs operands of every magnitude, then each pair of limits, through a type of the given size.
func fixedPoint[Q fixedNumber[Q]](l *lane[float64], size int, fromFloat func(float64) Q) {
	operand := func(word uint64) Q { return Q(word) >> (word >> 32 & uint64(size-1)) }
	for i := range samples / 8 {
		l.words = appendFixed(l.words, operand(l.random[2*i]), operand(l.random[2*i+1]))
		l.words = append(l.words, uint64(fromFloat(l.ordinary[i])))
	}
	one, lowest := Q(1)<<(size/2), Q(1)<<(size-1)
	limits := []Q{0, 1, -1, one, -one, lowest, ^lowest}
	for _, x := range limits {
		for _, y := range limits {
			l.words = appendFixed(l.words, x, y)
		}
	}
	for _, x := range l.edges {
		l.words = append(l.words, uint64(fromFloat(x)))
	}
}

func appendFixed[Q fixedNumber[Q]](words []uint64, x, y Q) []uint64 {
	return append(words, uint64(x.Mul(y)), uint64(x.Div(y)), uint64(x.Sqrt()), uint64(x.Hypot(y)))
}
