package ieee

import "math"

// The bits of a float64.
const (
	signBit      = 1 << 63
	fractionMask = 1<<52 - 1
	bias         = 1023
	oneBits      = bias << 52
	infinityBits = 0x7ff << 52
	smallestBits = 1 << 52 // of the least normal number
)

// shifter rounds a number below 2^51 to an integer when it is added to it. The sum's low bits then hold that integer.
const shifter = 0x1.8p52

func nan() float64   { return math.Float64frombits(0x7ff8 << 48) }
func nan32() float32 { return math.Float32frombits(0x7fc0 << 16) }

// magnitude returns the bits of |x|, which are in the order of the values, with NaN last.
func magnitude(x float64) uint64 { return math.Float64bits(x) &^ signBit }

// unit returns 1 with the sign of x.
func unit(x float64) float64 { return math.Float64frombits(math.Float64bits(x)&signBit | oneBits) }

// mulAdd returns a×b + c, rounded twice on every platform.
func mulAdd(a, b, c float64) float64 { return float64(a*b) + c }

// short returns the leading 26 bits of x. The product of two such numbers is exact.
func short(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ (1<<27 - 1)) }

// add returns a + b and exactly what its rounding lost, given that a is 0 or no smaller than b.
func add(a, b float64) (sum, rest float64) {
	sum = a + b
	return sum, a - sum + b
}

// quotient returns (n + nRest) / (d + dRest) as a short number and a correction, within 2^-75 of the result.
func quotient(n, nRest, d, dRest float64) (high, low float64) {
	inverse, dHigh := 1/d, short(d)
	high = short(n * inverse)
	return high, float64((n - float64(high*dHigh) + (nRest - float64(high*(d-dHigh+dRest)))) * inverse)
}

// addTiny returns (high + low) × 2^-1022 for a positive sum. It rounds once even if the result is subnormal: a sum
// below 1 has the same last place beside 1 as it has in the result.
func addTiny(high, low float64) float64 {
	if high+low >= 1 {
		return float64((high + low) * 0x1p-1022)
	}
	sum, rest := add(1, high)
	return math.Float64frombits(math.Float64bits(sum+(rest+low)) - oneBits)
}

// narrow returns the float32 nearest to y + rest.
func narrow(y, rest float64) float32 {
	// Only a y that ends in 28 zeros can lie halfway between two float32s. Our NaN ends so too.
	if math.Float64bits(y)<<36 == 0 {
		return breakTie(y, rest)
	}
	return float32(y)
}

// breakTie moves y one place toward rest, which takes it off a tie and changes no other rounding.
func breakTie(y, rest float64) float32 {
	bits := math.Float64bits(y)
	switch {
	case y != y:
		return nan32()
	case rest == 0:
	case rest > 0 == (y > 0):
		bits++
	default:
		bits--
	}
	return float32(math.Float64frombits(bits))
}
