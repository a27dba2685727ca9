package ieee

import (
	"math"
	"math/bits"
)

// reduceAngleExactly is reduceAngle for any finite |x| from 2^-7 up, by the method of Payne and Hanek.
//
// x is an integer m times a power of two. The bits of 1/2π that this power moves above the point only add whole
// turns, so m is multiplied by the next 192 alone. That gives the fraction of a turn within 2^-139, and no float64
// is nearer than 2^-64 of a turn to a zero of the sine or cosine.
func reduceAngleExactly(x float64) (k uint8, high, low float64) {
	m := math.Float64bits(x)&fractionMask | 1<<52
	start := magnitude(x)>>52 - bias - 52 + 64
	words, offset := turnsPerRadian[start/64:], start%64
	window := func(i int) uint64 { return words[i]<<offset | words[i+1]>>(64-offset) }

	carried, bottom := bits.Mul64(m, window(2))
	top, middle := bits.Mul64(m, window(1))
	middle, carry := bits.Add64(middle, carried, 0)
	top += m*window(0) + carry

	// The first 8 bits count steps. The others are a signed fraction of a step, negated here by complement.
	k = uint8((top + 1<<55) >> 56)
	top, middle = top<<8|middle>>56, middle<<8|bottom>>56
	negative := uint64(int64(top) >> 63)
	top, middle = top^negative, middle^negative

	zeros := bits.LeadingZeros64(top)
	r, _ := bits.Mul64(top<<zeros|middle>>(64-zeros), piBits)
	scale := math.Float64frombits((negative^math.Float64bits(x))&signBit | uint64(bias-69-zeros)<<52)
	if x < 0 {
		k = -k
	}
	return k, float64(float64(int64(r>>11)) * 0x1p11 * scale), float64(float64(int64(r&(1<<11-1))) * scale)
}
