package fixed

import (
	"fmt"
	"strings"
)

// String returns the shortest decimal that parses back to x, with no exponent.
func (x Q16) String() string { return string(appendShortest(make([]byte, 0, 24), x)) }

// String returns the shortest decimal that parses back to x, with no exponent.
func (x Q32) String() string { return string(appendShortest(make([]byte, 0, 24), x)) }

func appendShortest[T Number](b []byte, x T) []byte {
	d := toDecimal(make([]byte, 0, 24), x, true)
	if d.negative {
		b = append(b, '-')
	}
	return d.appendPlain(b, d.places())
}

// Format implements [fmt.Formatter], with the verbs of [Q32.Format].
func (x Q16) Format(f fmt.State, verb rune) { format(f, verb, x) }

// Format implements [fmt.Formatter]. The verbs %v, %s and %q print String. The verbs %e, %f and %g print the
// number as they do a float, but round halves away from zero; %v with a precision is %g. The verbs %d, %b, %o, %x
// and %#v print the raw integer. Width and the flags +, -, 0 and space apply.
func (x Q32) Format(f fmt.State, verb rune) { format(f, verb, x) }

func format[T Number](f fmt.State, verb rune, x T) {
	precision, hasPrecision := f.Precision()
	switch {
	case strings.ContainsRune("dboOxX", verb), verb == 'v' && f.Flag('#'):
		fmt.Fprintf(f, fmt.FormatString(f, verb), int64(x))
	case verb == 's', verb == 'q':
		fmt.Fprintf(f, fmt.FormatString(f, verb), appendShortest(nil, x))
	case verb == 'v' && !hasPrecision:
		d := toDecimal(nil, x, true)
		pad(f, signText(f, verb, d), d.appendPlain(nil, d.places()))
	case strings.ContainsRune("veEfFgG", verb):
		general := strings.ContainsRune("vgG", verb)
		if !hasPrecision {
			precision = 6
		}
		d := toDecimal(nil, x, general && !hasPrecision)
		e := byte('e')
		if verb == 'E' || verb == 'G' {
			e = 'E'
		}
		var text []byte
		switch {
		case general && hasPrecision:
			text = d.round(max(precision, 1)).general(max(precision, 1), e)
		case general:
			text = d.general(precision, e)
		case verb == 'e', verb == 'E':
			text = d.round(1+precision).appendScientific(nil, precision, e)
		default:
			text = d.round(d.point+precision).appendPlain(nil, precision)
		}
		pad(f, signText(f, verb, d), text)
	default:
		fmt.Fprintf(f, "%%!%c(%T=%v)", verb, x, x)
	}
}

// general returns |d| as %g lays it out: with an exponent if it is tiny, or has more than maxWhole whole digits.
func (d decimal) general(maxWhole int, e byte) []byte {
	if d.point < -3 || d.point > maxWhole {
		return d.appendScientific(nil, len(d.digits)-1, e)
	}
	return d.appendPlain(nil, d.places())
}

func signText(f fmt.State, verb rune, d decimal) string {
	switch {
	case d.negative:
		return "-"
	case f.Flag('+') && verb != 'v': // %+v asks for field names, not signs
		return "+"
	case f.Flag(' '):
		return " "
	}
	return ""
}

func pad(f fmt.State, sign string, text []byte) {
	width, _ := f.Width()
	gap := max(width-len(sign)-len(text), 0)
	switch {
	case f.Flag('-'):
		fmt.Fprintf(f, "%s%s%s", sign, text, strings.Repeat(" ", gap))
	case f.Flag('0'):
		fmt.Fprintf(f, "%s%s%s", sign, strings.Repeat("0", gap), text)
	default:
		fmt.Fprintf(f, "%s%s%s", strings.Repeat(" ", gap), sign, text)
	}
}
