package fixed

import "math/bits"

// The tangent is ±cot r, where r is the distance to the nearest pole, and cot r is 1/r less a smooth curve.
// A gap is r as a fraction of a quarter turn, with 63 fraction bits.

// nearPole is the gap below which a phase has too few bits for 1/r. The tangent is then beyond 1,300.
const nearPole = 1 << 52

// poleGap returns the gap at a phase, and a number with the sign of the tangent.
func poleGap(phase uint64) (gap uint64, sign int64) {
	sign = int64(phase << 1)
	return uint64(sign^sign>>63) ^ (1<<63 - 1), sign
}

// inverseGap returns 1/r with 48 fraction bits, the last 8 of them zero.
func inverseGap(gap uint64) int64 {
	const n = inversePiF160 >> 56
	estimate := n / float64(int64(gap))
	if estimate < estimateLimit {
		return settleQuotient(whole(estimate+0.5), n&(1<<64-1), gap) << 8
	}
	return int64(longQuotient(estimate, uint128{n >> 64, n & (1<<64 - 1)}, gap) << 8)
}

// Tan returns the tangent of x. It saturates next to a pole.
func (x Q16) Tan() Q16 {
	gap, sign := poleGap(x.roughPhase() + uint64(int64(x)*(unitPhase>>80&(1<<32-1))>>32))
	if gap >= nearPole {
		if tan, sure := roundQ16(inverseGap(gap)-cotCurve.at(gap>>23), sign); sure {
			return tan
		}
	}
	return saturate[Q16](preciseTan(x.Q32(), 16))
}

// Tan returns the tangent of x. It saturates next to a pole.
func (x Q32) Tan() Q32 {
	gap, sign := poleGap(x.phase())
	if gap < nearPole {
		return Q32(preciseTan(x, 32))
	}
	return roundQ32(inverseGap(gap)-cotCurve.at(gap>>23), sign^int64(x))
}

// preciseTan returns tan x with frac fraction bits. It keeps 59 significant bits as near to a pole as x can be.
func preciseTan(x Q32, frac int) int64 {
	mag := magnitude(int64(x))
	phase := mul64(mag, unitPhaseMid).add(uint128{mag * unitPhaseHigh, mulHigh(mag, unitPhaseLow)})
	sign := int64(phase.hi<<1) ^ int64(x)
	gap := uint128{phase.hi<<2 | phase.lo>>62, phase.lo << 2}
	if phase.hi&quarterTurn == 0 {
		gap = uint128{^gap.hi, ^gap.lo}
	}
	zeros := bits.LeadingZeros64(gap.hi)
	if zeros >= 32 {
		return int64(limit(Q32(sign)))
	}
	sinOverGap, cos := quadrantSeries(gap.hi)
	sin := int64(mulHigh(gap.hi<<zeros|gap.lo>>(64-zeros), sinOverGap) >> 1)
	// 2^63 fits only as a negative number, so the divisor takes the opposite sign.
	return mulDiv(cos, -1<<(zeros+frac), withSign(sin, ^sign))
}
