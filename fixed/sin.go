package fixed

// A phase is an angle as a fraction of a turn, with 64 fraction bits, so that it wraps as the angle does.
const (
	quarterTurn = 1 << 62

	// The phase of one raw unit of Q32, with 128 more bits.
	unitPhase     = inversePiF160 >> 1
	unitPhaseHigh = unitPhase >> 128
	unitPhaseMid  = unitPhase >> 64 & (1<<64 - 1)
	unitPhaseLow  = unitPhase & (1<<64 - 1)
)

// phase returns the phase of |x|, less than 2 units short however large x is.
func (x Q32) phase() uint64 {
	mag := magnitude(int64(x))
	return mag*unitPhaseHigh + mulHigh(mag, unitPhaseMid)
}

// roughPhase returns the phase of x, within 2^-30 radians.
func (x Q16) roughPhase() uint64 { return uint64(x) * (unitPhase >> 112) }

// Sin returns the sine of x.
func (x Q16) Sin() Q16 {
	p := x.roughPhase()
	if sin, sure := roundQ16(sinCurve.at(p>>23), int64(p)); sure {
		return sin
	}
	sin, _ := preciseSinCos(x.Q32())
	return Q16(shiftRound(sin, 46))
}

// Sin returns the sine of x.
func (x Q32) Sin() Q32 {
	p := x.phase()
	return roundQ32(sinCurve.at(p>>23), int64(p)^int64(x))
}

// Cos returns the cosine of x.
func (x Q16) Cos() Q16 {
	p := x.roughPhase() + quarterTurn
	if cos, sure := roundQ16(sinCurve.at(p>>23), int64(p)); sure {
		return cos
	}
	_, cos := preciseSinCos(x.Q32())
	return Q16(shiftRound(cos, 46))
}

// Cos returns the cosine of x.
func (x Q32) Cos() Q32 {
	p := x.phase() + quarterTurn
	return roundQ32(sinCurve.at(p>>23), int64(p))
}

// SinCos returns x.Sin() and x.Cos().
func (x Q16) SinCos() (sin, cos Q16) { return x.Sin(), x.Cos() }

// SinCos returns x.Sin() and x.Cos().
func (x Q32) SinCos() (sin, cos Q32) { return x.Sin(), x.Cos() }

// preciseSinCos returns the sine and cosine of x with 62 fraction bits, each within 2^-59.
func preciseSinCos(x Q32) (sin, cos int64) {
	p := x.phase()
	w := p << 2
	sinOverW, cos := quadrantSeries(w)
	sin = int64(mulHigh(w, sinOverW) >> 1)
	if p&quarterTurn != 0 {
		sin, cos = cos, sin
	}
	return withSign(sin, int64(p)^int64(x)), withSign(cos, int64(p+quarterTurn))
}

// quadrantSeries returns sin(πw/2)/w with 63 fraction bits and cos(πw/2) with 62, for w with 64.
func quadrantSeries(w uint64) (sinOverW uint64, cos int64) {
	z := mulHigh(w, w)
	var s, c uint64
	for i := len(sinCosSeries) - 1; i > 0; i-- {
		s, c = mulHigh(z, sinCosSeries[i][0]-s), mulHigh(z, sinCosSeries[i][1]-c)
	}
	return sinCosSeries[0][0] - s, 1<<62 - int64(c>>1)
}
