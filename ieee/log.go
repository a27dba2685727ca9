package ieee

import "math"

// A positive x is 2^n × m, with m from 1 to 2. A table gives a number of ten bits near 1/m, and then
//
//	ln x = n ln 2 - ln inverse + ln(1 + r), for r = m × inverse - 1
//
// r is below 2^-8 and exact, since it is worked out in integers. The high parts of the first two terms lie on one
// grid, so their sum is exact too, and is 0 on both sides of x = 1.
type logPoint struct {
	inverse   uint64  // in 512ths
	high, low float64 // -ln inverse
}

// Log returns the natural logarithm of x. It is -Inf for 0, and NaN for a negative x.
func Log(x float64) float64 {
	y, _ := log(x)
	return y
}

// Log2 returns the base-2 logarithm of x. Its special cases are those of [Log].
func Log2(x float64) float64 {
	y, _ := scaledLog(x, log2eHigh, log2eLow)
	return y
}

// Log10 returns the base-10 logarithm of x. Its special cases are those of [Log].
func Log10(x float64) float64 {
	y, _ := scaledLog(x, log10eHigh, log10eLow)
	return y
}

// Log32 is [Log] for float32.
func Log32(x float32) float32 { return narrow(log(float64(x))) }

// Log232 is [Log2] for float32.
func Log232(x float32) float32 { return narrow(scaledLog(float64(x), log2eHigh, log2eLow)) }

// Log1032 is [Log10] for float32.
func Log1032(x float32) float32 { return narrow(scaledLog(float64(x), log10eHigh, log10eLow)) }

//go:noinline
func log(x float64) (y, rest float64) {
	bits := math.Float64bits(x)
	if !positiveNormal(bits) {
		if !positiveSubnormal(bits) {
			return specialLog(x), 0
		}
		bits = normalize(x)
	}
	n, point, r := reduceLog(bits)
	high, low := add(mulAdd(n, ln2High, point.high), r)
	return add(high, low+mulAdd(n, ln2Low, point.low)+logTail(r))
}

// scaledLog returns ln x times the sum of a short number and a correction.
//
//go:noinline
func scaledLog(x, factorHigh, factorLow float64) (y, rest float64) {
	bits := math.Float64bits(x)
	if !positiveNormal(bits) {
		if !positiveSubnormal(bits) {
			return specialLog(x), 0
		}
		bits = normalize(x)
	}
	n, point, r := reduceLog(bits)
	whole := mulAdd(n, ln2High, point.high)
	high := short(whole + r)
	low := whole - high + r + mulAdd(n, ln2Low, point.low) + logTail(r)
	return add(float64(high*factorHigh), mulAdd(low, factorHigh+factorLow, float64(high*factorLow)))
}

func positiveNormal(bits uint64) bool    { return bits-smallestBits < infinityBits-smallestBits }
func positiveSubnormal(bits uint64) bool { return bits-1 < smallestBits-1 }

// normalize returns the bits of a positive subnormal x as if the exponent's field could go below 1.
func normalize(x float64) uint64 { return math.Float64bits(x*0x1p52) - 52<<52 }

func specialLog(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x > 0:
		return x
	}
	return nan()
}

func reduceLog(bits uint64) (n float64, point *logPoint, r float64) {
	m := bits & fractionMask
	point = &logarithms[(m+1<<43)>>44]
	return float64(int32(int64(bits)>>52) - bias), point, float64(float64(int64((m+1<<52)*point.inverse-1<<61)) * 0x1p-61)
}

// logTail returns ln(1+r) - r by its series, within 2^-61 of r.
func logTail(r float64) float64 {
	s := float64(r * r)
	return float64(s * (float64(r*(1.0/3)) - 0.5 + float64(s*(float64(r*(1.0/5))-0.25+float64(s*(float64(r*(1.0/7))-1.0/6))))))
}
