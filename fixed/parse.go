package fixed

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// maxTextLen is far above the 44 bytes of the longest exact value, and bounds the work on hostile input.
const maxTextLen = 256

// ParseQ16 returns the Q16 nearest to the decimal number s. The syntax and errors are those of [ParseQ32].
func ParseQ16(s string) (Q16, error) { return parse[Q16](s) }

// ParseQ32 returns the Q32 nearest to the decimal number s, such as "-0.1", "+.5" or "1e-3", of at most 256 bytes.
//
// An error names its cause. If s is out of range, the error wraps [strconv.ErrRange] and the result is the nearest
// limit. Any other error wraps [strconv.ErrSyntax] and the result is 0.
func ParseQ32(s string) (Q32, error) { return parse[Q32](s) }

func parse[T Number](s string) (T, error) {
	frac := fracBits[T]()
	if len(s) > maxTextLen {
		return 0, fmt.Errorf("fixed: parsing %.16q...: %w: too long: %d bytes, and the limit is %d",
			s, strconv.ErrSyntax, len(s), maxTextLen)
	}
	d, err := scanDecimal(s)
	if err != nil {
		return 0, fmt.Errorf("fixed: parsing %q: %w: %w", s, strconv.ErrSyntax, err)
	}
	var sign int64
	if d.negative {
		sign = -1
	}
	mag, nearest := d.rawMagnitude(frac), limit(T(sign))
	if mag > magnitude(int64(nearest)) {
		return nearest, fmt.Errorf("fixed: parsing %q: %w: Q%d holds %v to %v",
			s, strconv.ErrRange, frac, limit[T](-1), limit[T](1))
	}
	return T(withSign(int64(mag), sign)), nil
}

func scanDecimal(s string) (decimal, error) {
	var d decimal
	var whole, fraction string
	d.negative, s = cutSign(s)
	whole, s = cutDigits(s)
	if rest, ok := strings.CutPrefix(s, "."); ok {
		fraction, s = cutDigits(rest)
	}
	d.digits, d.point = []byte(whole+fraction), len(whole)
	if len(d.digits) > 0 && s != "" && (s[0] == 'e' || s[0] == 'E') {
		negative, rest := cutSign(s[1:])
		var digits string
		if digits, s = cutDigits(rest); digits == "" {
			return d, errors.New("the exponent has no digits")
		}
		exponent := 0
		for _, c := range digits {
			// Past this cap every number has overflowed or vanished.
			exponent = min(exponent*10+int(c-'0'), 2*maxTextLen)
		}
		if negative {
			exponent = -exponent
		}
		d.point += exponent
	}
	switch c, _ := utf8.DecodeRuneInString(s); {
	case c == ',':
		return d, errors.New(`unexpected comma: the decimal point is ".", and digits are not grouped`)
	case c == '\ufeff':
		return d, errors.New("unexpected byte-order mark")
	case s != "":
		return d, fmt.Errorf("unexpected character %+q", c)
	case len(d.digits) == 0:
		return d, errors.New("no digits")
	}
	return d, nil
}

func cutSign(s string) (negative bool, rest string) {
	if rest, ok := strings.CutPrefix(s, "-"); ok {
		return true, rest
	}
	return false, strings.TrimPrefix(s, "+")
}

func cutDigits(s string) (digits, rest string) {
	rest = strings.TrimLeft(s, "0123456789")
	return s[:len(s)-len(rest)], rest
}
