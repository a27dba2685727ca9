package fixed

import (
	"bytes"
	"math"
	"strconv"
)

// decimal is the number 0.digits × 10^point.
type decimal struct {
	negative bool
	digits   []byte // ASCII
	point    int
}

// digit returns the i'th digit, in ASCII, counting the zeros on either side of those stored.
func (d decimal) digit(i int) byte {
	if i < 0 || i >= len(d.digits) {
		return '0'
	}
	return d.digits[i]
}

// rawMagnitude returns |d| × 2^frac rounded, or the greatest uint64 if |d| is beyond both types.
func (d decimal) rawMagnitude(frac uint) uint64 {
	var whole, halves uint64
	for i := range d.point {
		if whole = whole*10 + uint64(d.digit(i)-'0'); whole > 1<<31 {
			return math.MaxUint64
		}
	}
	// Nested floors equal one floor, so this is the exact count of half units in the fraction.
	for i := len(d.digits) - 1; i >= d.point; i-- {
		halves = (halves + uint64(d.digit(i)-'0')<<(frac+1)) / 10
	}
	return whole<<frac + (halves+1)/2
}

// toDecimal returns the exact value of x or, if shortest, the nearest of the shortest decimals that parse to x.
// The digits, which go in buf, start with no zero and end with none.
func toDecimal[T Number](buf []byte, x T, shortest bool) decimal {
	frac, mag := fracBits[T](), magnitude(int64(x))
	one := uint64(1) << frac
	d := decimal{negative: x < 0, digits: strconv.AppendUint(buf, mag>>frac, 10)}
	d.point = len(d.digits)
	// Against one as the last digit's worth, rest is what the digits leave out and ulp is a raw unit.
	rest, ulp := mag&(one-1), uint64(1)
	for 2*min(rest, one-rest) >= ulp {
		rest *= 10
		d.digits = append(d.digits, '0'+byte(rest>>frac))
		rest &= one - 1
		if shortest {
			ulp *= 10
		}
	}
	if 2*rest >= one {
		// The digit is no 9, or the loop would have stopped a digit sooner.
		d.digits[len(d.digits)-1]++
	}
	significant := bytes.TrimLeft(d.digits, "0")
	if len(significant) > 0 {
		d.point -= len(d.digits) - len(significant)
	}
	d.digits = bytes.TrimRight(significant, "0")
	return d
}

// round keeps the first n digits, rounding halves away from zero, and leaves no zero at the end.
func (d decimal) round(n int) decimal {
	up := d.digit(n) >= '5'
	d.digits = d.digits[:min(max(n, 0), len(d.digits))]
	if !up {
		d.digits = bytes.TrimRight(d.digits, "0")
	} else if d.digits = bytes.TrimRight(d.digits, "9"); len(d.digits) > 0 {
		d.digits[len(d.digits)-1]++
	} else {
		d.digits = []byte{'1'}
		d.point++
	}
	return d
}

// places returns how many digits follow the point.
func (d decimal) places() int { return max(len(d.digits)-d.point, 0) }

// appendPlain appends |d| with so many places after the point.
func (d decimal) appendPlain(b []byte, places int) []byte {
	for i := min(d.point-1, 0); i < d.point+places; i++ {
		if i == d.point {
			b = append(b, '.')
		}
		b = append(b, d.digit(i))
	}
	return b
}

// appendScientific appends |d| with one digit before the point, so many places after it, and an exponent.
func (d decimal) appendScientific(b []byte, places int, e byte) []byte {
	exponent, sign := d.point-1, byte('+')
	if exponent < 0 {
		exponent, sign = -exponent, '-'
	}
	d.point = 1
	return append(d.appendPlain(b, places), e, sign, '0'+byte(exponent/10), '0'+byte(exponent%10))
}
