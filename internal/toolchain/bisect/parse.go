package bisect

import (
	"regexp"
	"strconv"
	"strings"
)

// A Match is one site at which the compiler reports that it fused, or was told not to.
type Match struct {
	Package string  // the one being compiled, into which the site may have been inlined
	ID      uint64  // the compiler's number for the site, a hash of Stack
	Stack   []Frame // the outermost call first, the operation last; never empty
}

// A Frame is a position as the compiler prints it. File may be absolute, start with $GOROOT, or be
// relative to the folder in which the go command first ran the build.
type Frame struct {
	File         string
	Line, Column int
}

var (
	matchLine = regexp.MustCompile(`^(.+?)(?: \(\w+\))?(?: \[DISABLED\])? \[bisect-match 0x([0-9a-f]{16})\]$`)
	frameText = regexp.MustCompile(`(.+?):(\d+):(\d+)(?:; |$)`)
)

// Parse returns the matches in what a build printed, and passes over all other lines. The go
// command heads each package's output with its path. The compiler gives a line to each site, with a
// position for each inlined call, and for some choices a note in parentheses:
//
//	# example.com/game
//	./game.go:29:20; ./vec.go:14:52 [bisect-match 0x8e51d34f40fa038a]
//	./game.go:31:9 (U) [bisect-match 0x51f0c2a79d3be644]
//	./game.go:40:12 [DISABLED] [bisect-match 0x0b7d1e6c4a93f258]
func Parse(diagnostics []byte) []Match {
	var (
		matches []Match
		pkg     string
		seen    = map[[2]string]bool{}
	)
	for text := range strings.Lines(string(diagnostics)) {
		text = strings.TrimRight(text, "\r\n")
		if heading, ok := strings.CutPrefix(text, "# "); ok {
			pkg, _, _ = strings.Cut(heading, " ") // a variant of a package has more after its path
		}
		// The compiler asks again and again about a site that it may not fuse.
		if seen[[2]string{pkg, text}] {
			continue
		}
		seen[[2]string{pkg, text}] = strings.Contains(text, " [DISABLED] ")
		parts := matchLine.FindStringSubmatch(text)
		if parts == nil {
			continue
		}
		if stack := parseStack(parts[1]); stack != nil {
			id, _ := strconv.ParseUint(parts[2], 16, 64) // sixteen digits always fit
			matches = append(matches, Match{pkg, id, stack})
		}
	}
	return matches
}

// parseStack returns nil if text has no position, or has a number that no file could.
func parseStack(text string) (stack []Frame) {
	for _, parts := range frameText.FindAllStringSubmatch(text, -1) {
		line, lineErr := strconv.ParseInt(parts[2], 10, 32)
		column, columnErr := strconv.ParseInt(parts[3], 10, 32)
		if lineErr != nil || columnErr != nil {
			return nil
		}
		stack = append(stack, Frame{parts[1], int(line), int(column)})
	}
	return stack
}
