package fixed

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// AppendText implements [encoding.TextAppender], with the text of String.
func (x Q16) AppendText(b []byte) ([]byte, error) { return appendShortest(b, x), nil }

// AppendText implements [encoding.TextAppender], with the text of String.
func (x Q32) AppendText(b []byte) ([]byte, error) { return appendShortest(b, x), nil }

// MarshalText implements [encoding.TextMarshaler], with the text of String.
func (x Q16) MarshalText() ([]byte, error) { return x.AppendText(nil) }

// MarshalText implements [encoding.TextMarshaler], with the text of String.
func (x Q32) MarshalText() ([]byte, error) { return x.AppendText(nil) }

// MarshalJSON writes x as a JSON number, with the text of String.
func (x Q16) MarshalJSON() ([]byte, error) { return x.AppendText(nil) }

// MarshalJSON writes x as a JSON number, with the text of String.
func (x Q32) MarshalJSON() ([]byte, error) { return x.AppendText(nil) }

// UnmarshalText implements [encoding.TextUnmarshaler]. An error leaves x as it was.
func (x *Q16) UnmarshalText(text []byte) error { return parseInto(x, string(text)) }

// UnmarshalText implements [encoding.TextUnmarshaler]. An error leaves x as it was.
func (x *Q32) UnmarshalText(text []byte) error { return parseInto(x, string(text)) }

// UnmarshalJSON reads a JSON number, or a string that holds one. An error or null leaves x as it was.
func (x *Q16) UnmarshalJSON(data []byte) error { return unmarshalJSON(x, string(data)) }

// UnmarshalJSON reads a JSON number, or a string that holds one. An error or null leaves x as it was.
func (x *Q32) UnmarshalJSON(data []byte) error { return unmarshalJSON(x, string(data)) }

// Scan implements [fmt.Scanner]. It reads a decimal number, or with %d the raw integer.
func (x *Q16) Scan(state fmt.ScanState, verb rune) error { return scan(x, state, verb) }

// Scan implements [fmt.Scanner]. It reads a decimal number, or with %d the raw integer.
func (x *Q32) Scan(state fmt.ScanState, verb rune) error { return scan(x, state, verb) }

func parseInto[T Number](x *T, s string) error {
	parsed, err := parse[T](s)
	if err == nil {
		*x = parsed
	}
	return err
}

func unmarshalJSON[T Number](x *T, s string) error {
	if s == "null" {
		return nil
	}
	if len(s) >= 2 && s[0] == '"' && s[len(s)-1] == '"' {
		s = s[1 : len(s)-1]
	}
	return parseInto(x, s)
}

func scan[T Number](x *T, state fmt.ScanState, verb rune) error {
	if !strings.ContainsRune("dvseEfFgG", verb) {
		return fmt.Errorf("fixed: cannot scan with %%%c", verb)
	}
	token, err := state.Token(true, func(c rune) bool {
		return unicode.IsDigit(c) || strings.ContainsRune("+-.eE", c)
	})
	if err != nil {
		return err
	}
	if len(token) == 0 {
		// Let fmt see the end of the input, if that is the cause.
		c, _, err := state.ReadRune()
		if err != nil {
			return err
		}
		token = []byte(string(c))
	}
	if verb != 'd' {
		return parseInto(x, string(token))
	}
	raw, err := strconv.ParseInt(string(token), 10, 2*int(fracBits[T]()))
	if err == nil {
		*x = T(raw)
	}
	return err
}
