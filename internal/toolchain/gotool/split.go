package gotool

import (
	"fmt"
	"strings"
)

// SplitQuoted splits GOFLAGS, CC or a value of -exec as the go command does: a word may be wrapped in quotes, and has no escapes.
func SplitQuoted(text string) ([]string, error) {
	const space = " \t\r\n"
	var words []string
	for {
		text = strings.TrimLeft(text, space)
		switch {
		case text == "":
			return words, nil
		case text[0] == '"' || text[0] == '\'':
			word, rest, closed := strings.Cut(text[1:], text[:1])
			if !closed {
				return nil, fmt.Errorf("a %c is never closed", text[0])
			}
			words, text = append(words, word), rest
		default:
			end := strings.IndexAny(text+" ", space)
			words, text = append(words, text[:end]), text[end:]
		}
	}
}

// Quote returns a word as [SplitQuoted] reads it back.
func Quote(word string) (string, error) {
	switch {
	case !strings.ContainsAny(word, " \t\r\n"):
		return word, nil
	case !strings.Contains(word, "'"):
		return "'" + word + "'", nil
	case !strings.Contains(word, `"`):
		return `"` + word + `"`, nil
	}
	return "", fmt.Errorf("%q has a space and both kinds of quote, which the go command can't read", word)
}
