package fixed

// Exp returns e to the power x. It saturates above 10.397, and is 0 below -11.784.
func (x Q16) Exp() Q16 { return Q16(exp2(timesLog2e(int64(x)<<16), 16)) }

// Exp returns e to the power x. It saturates above 21.488, and is 0 below -22.874.
func (x Q32) Exp() Q32 { return Q32(exp2(timesLog2e(int64(x)), 32)) }

// Exp2 returns 2 to the power x. It saturates from 15 up, and is 0 below -17.
func (x Q16) Exp2() Q16 { return Q16(exp2(int64(x.Clamp(-34*OneQ16, 31*OneQ16))<<41, 16)) }

// Exp2 returns 2 to the power x. It saturates from 31 up, and is 0 below -33.
func (x Q32) Exp2() Q32 { return Q32(exp2(int64(x.Clamp(-34*OneQ32, 31*OneQ32))<<25, 32)) }

// timesLog2e returns x / ln 2 with 57 fraction bits, for x with 32.
func timesLog2e(x int64) int64 {
	x = min(max(x, -31<<32), 31<<32)
	return int64(mulHigh(uint64(x<<26), log2eF63) - uint64(x>>63)&log2eF63)
}

// exp2 returns 2^z with frac fraction bits, for z with 57.
func exp2(z, frac int64) int64 {
	n := z >> 57
	if uint64(n+frac+1) >= uint64(2*frac) {
		return ^n >> 63 & (1<<(2*frac-1) - 1)
	}
	return int64((exp2Mantissa(z)>>((62-frac-n)&63) + 1) >> 1)
}

// exp2Mantissa returns 2^f with 63 fraction bits, for the fraction f that the low 57 bits of z hold.
// It errs by less than 2^-56 of the result, and is exact for f = 0.
func exp2Mantissa(z int64) uint64 {
	point, f := exp2Points[uint8(z>>49)], uint64(z)<<15>>8
	return point + mulHigh(point, mulHigh(f, exp2C1+mulHigh(f, exp2C2+mulHigh(f, exp2C3+mulHigh(f, exp2C4)))))
}
