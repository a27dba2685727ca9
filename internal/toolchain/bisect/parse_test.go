package bisect

import (
	"reflect"
	"strings"
	"testing"
)

const printed = "# game\n" +
	"./a.go:3:6: can inline f\n" +
	"C:\\my game\\a.go:29:20; b.go:14:52 (U) [bisect-match 0x8e51d34f40fa038a]\r\n" +
	"# game/rules [game]\n" +
	"no position [bisect-match 0x0000000000000001]\n" +
	"a.go:99999999999999999999:1 [bisect-match 0x0000000000000002]\n" +
	"a.go:4:2 [DISABLED] [bisect-match 0x0000000000000004]\n" +
	"a.go:4:2 [DISABLED] [bisect-match 0x0000000000000004]\n" +
	"$GOROOT/src/math/sin.go:7:1 [bisect-match 0x0000000000000003]"

func TestParseReadsMatchesAndNothingElse(t *testing.T) {
	want := []Match{
		{"game", 0x8e51d34f40fa038a, []Frame{{`C:\my game\a.go`, 29, 20}, {"b.go", 14, 52}}},
		{"game/rules", 4, []Frame{{"a.go", 4, 2}}},
		{"game/rules", 3, []Frame{{"$GOROOT/src/math/sin.go", 7, 1}}},
	}
	if got := Parse([]byte(printed)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(printed)
	f.Fuzz(func(t *testing.T, diagnostics string) {
		matches := Parse([]byte(diagnostics))
		if len(matches) > strings.Count(diagnostics, "[bisect-match ") {
			t.Errorf("%d matches", len(matches))
		}
		for _, match := range matches {
			if len(match.Stack) == 0 {
				t.Errorf("no position in %+v", match)
			}
		}
		listing := NewListing("", []string{"game"})
		listing.Add([]byte(diagnostics))
		if lines := listing.Lines(); len(lines) > len(matches) || len(listing.Flags(lines[:len(lines)/2])) != 1 {
			t.Errorf("%d matches on %d lines", len(matches), len(lines))
		}
	})
}
