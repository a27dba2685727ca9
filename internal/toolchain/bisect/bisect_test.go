package bisect

import (
	"fmt"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/samebits/samebits/internal/dev/testmodule"
	"github.com/samebits/samebits/internal/toolchain/gotool"
	"github.com/samebits/samebits/internal/toolchain/pin"
)

func TestTheCompilerObeysTheFlags(t *testing.T) {
	g := gotool.Go{Dir: testmodule.Faults()}.With("GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	packages := []string{"faults/fmafuse", "faults/fmainline"}
	build := func(flags []string) []byte {
		diagnostics, err := pin.Build(t.Context(), g, pin.Switches{GCFlags: flags}, packages...)
		if err != nil {
			t.Fatal(err)
		}
		return diagnostics
	}
	listing := NewListing(g.Dir, packages)
	listing.Add(build(listing.Flags(nil)))
	lines := listing.Lines()
	inlined := filepath.Join(g.Dir, "fmainline", "fmainline.go")
	if len(lines) != 4 || !slices.Equal(lines[3].Stack, []Position{{inlined, 29}, {inlined, 14}}) {
		t.Fatalf("lines: %v", lines)
	}

	fusedWith := func(chosen []Line) (fused []string) {
		flags := listing.Flags(chosen)
		for i := range flags {
			flags[i] += " -S"
		}
		for line := range strings.Lines(string(build(flags))) {
			if strings.Contains(line, "\tFMADD") {
				fused = append(fused, line)
			}
		}
		return fused
	}
	if fused := fusedWith(lines[1:2]); len(fused) != 1 || !strings.Contains(fused[0], "fmafuse.go:23)") {
		t.Errorf("fused: %q", fused)
	}
	if none, all := fusedWith(nil), fusedWith(lines); none != nil || len(all) < len(lines) {
		t.Errorf("fused for no line: %q, and for all: %q", none, all)
	}
}

func TestPatternsMatchTheChosenAlone(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfNDistinct(rapid.Uint64(), 1, 40, rapid.ID).Draw(t, "ids")
		on := map[uint64]bool{}
		for _, id := range ids {
			on[id] = rapid.Bool().Draw(t, "on")
		}
		p := pattern(ids, on)
		for _, id := range ids {
			matches := p == "qy" || slices.ContainsFunc(strings.Split(p[1:], "+"), func(term string) bool {
				return term[0] == 'x' && strings.HasSuffix(fmt.Sprintf("%016x", id), term[1:])
			})
			if matches != on[id] {
				t.Fatalf("%s on %x: %v", p, id, matches)
			}
		}
	})
}

func TestSearchFindsTheLinesThatMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := make([]int, rapid.IntRange(6, 2000).Draw(t, "lines"))
		for i := range lines {
			lines[i] = i
		}
		guilty := rapid.SliceOfNDistinct(rapid.IntRange(0, len(lines)-1), 1, maxTogether+1, rapid.ID).Draw(t, "guilty")
		trials := 0
		found, _ := Search(lines, func(chosen []int) (bool, error) {
			trials++
			chosen = slices.DeleteFunc(slices.Clone(chosen), func(line int) bool { return !slices.Contains(guilty, line) })
			return len(chosen) == len(guilty), nil
		})
		if trials > len(guilty)*(bits.Len(uint(len(lines)))+1) {
			t.Errorf("%d trials", trials)
		}
		if len(guilty) > maxTogether {
			guilty = nil
		}
		if !slices.Equal(slices.Sorted(slices.Values(found)), slices.Sorted(slices.Values(guilty))) {
			t.Errorf("found %v", found)
		}
	})
}

func TestARankedSearchIsShortForALikelyLine(t *testing.T) {
	lines := make([]int, 1000)
	for i := range lines {
		lines[i] = i
	}
	for _, guilty := range lines {
		trials := map[int]bool{} // A caller remembers its builds.
		found, _ := SearchRanked(lines, func(chosen []int) (bool, error) {
			trials[len(chosen)*len(lines)+chosen[0]] = true
			return slices.Contains(chosen, guilty), nil
		})
		if !slices.Equal(found, []int{guilty}) || len(trials) > 15 || guilty == 0 && len(trials) > 1 {
			t.Fatalf("for line %d it found %v in %d trials", guilty, found, len(trials))
		}
	}
}
