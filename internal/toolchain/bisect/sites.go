// Package bisect finds the source line at which a choice of the compiler changes a result.
//
// The compiler gives a number to each site at which it could fuse a product with a sum. The flag
// -d=fmahash takes a pattern that says at which numbers to do so.
// In a pattern, y stands for every site, n for none, and x with hexadecimal digits for those
// whose numbers end in them; + joins such terms. A leading v has the compiler print each site that
// matches, and a leading q keeps it quiet.
//
// A search has three steps. A build that fuses at no line prints every site, and [Listing.Add]
// groups them by line. [Search] then halves the lines until it has those that matter. For each step
// the caller builds with [Listing.Flags] and runs the result: this package runs nothing itself.
//
// [Parse] is the one reader of what the compiler prints. Vet uses it too, to list the fused sums.
package bisect

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A Position is a line of a file.
type Position struct {
	File string
	Line int
}

// A Line is all the sites at one position, reached through one chain of inlined calls.
type Line struct {
	Stack []Position // the outermost call first, the operation last
	ids   []uint64
}

// Is reports whether two lines, perhaps of different listings, are the same.
func (l Line) Is(other Line) bool { return slices.Equal(l.Stack, other.Stack) }

// A Listing is the sites in some packages.
type Listing struct {
	dir      string // where the go command runs
	packages []string
	ids      map[string][]uint64 // by package
	lines    map[string]Line     // by stack
}

// NewListing returns an empty listing. Build in dir with its Flags for no line, and Add what the compiler printed.
func NewListing(dir string, packages []string) *Listing {
	return &Listing{dir, packages, map[string][]uint64{}, map[string]Line{}}
}

// flag leaves out the debugging information, which is a tenth of each trial's compiling.
//
// Go prints paths relative to its folder, and replays them from its cache in any other.
// -D only affects local imports, so here it just puts the folder into the cache's key.
func (l *Listing) flag(pkg, pattern string) string {
	return fmt.Sprintf("%s=-dwarf=false -d=fmahash=%s -D=%x", pkg, pattern, crc32.ChecksumIEEE([]byte(l.dir)))
}

// Add reads the diagnostics of a build.
func (l *Listing) Add(diagnostics []byte) {
	for _, match := range Parse(diagnostics) {
		var stack []Position
		for _, frame := range match.Stack {
			file := filepath.FromSlash(frame.File)
			if !filepath.IsAbs(file) && !strings.HasPrefix(file, "$GOROOT") {
				file = filepath.Join(l.dir, file)
			}
			stack = append(stack, Position{file, frame.Line})
		}
		key := fmt.Sprint(stack)
		l.lines[key] = Line{stack, append(l.lines[key].ids, match.ID)}
		// An external test gets the flags of the package that it tests.
		pkg := match.Package
		if !slices.Contains(l.packages, pkg) {
			pkg = strings.TrimSuffix(pkg, "_test")
		}
		l.ids[pkg] = append(l.ids[pkg], match.ID)
	}
}

// Lines returns the lines in the order of the source.
func (l *Listing) Lines() []Line {
	return slices.SortedFunc(maps.Values(l.lines), func(a, b Line) int {
		return slices.CompareFunc(a.Stack, b.Stack, func(a, b Position) int {
			return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
		})
	})
}

// Flags returns -gcflags values that fuse at the given lines and no others. A package
// whose sites are all alike gets the same flag each time, and so comes from Go's cache.
// One that fuses nowhere prints its sites, so a single build serves as the listing and as the trial without fusion.
func (l *Listing) Flags(chosen []Line) []string {
	on := map[uint64]bool{}
	for _, line := range chosen {
		for _, id := range line.ids {
			on[id] = true
		}
	}
	var flags []string
	for _, pkg := range l.packages {
		flags = append(flags, l.flag(pkg, pattern(l.ids[pkg], on)))
	}
	return flags
}

// pattern names each chosen id by its last hexadecimal digits: as few as tell it from the others,
// since a command line is short on Windows.
func pattern(ids []uint64, on map[uint64]bool) string {
	switch {
	case !slices.ContainsFunc(ids, func(id uint64) bool { return on[id] }):
		return "vn"
	case !slices.ContainsFunc(ids, func(id uint64) bool { return !on[id] }):
		return "qy"
	}
	var terms []string
	for _, id := range ids {
		for digits := 1; on[id]; digits++ {
			mask := ^uint64(0) >> (64 - 4*digits)
			if !slices.ContainsFunc(ids, func(other uint64) bool { return !on[other] && other&mask == id&mask }) {
				terms = append(terms, fmt.Sprintf("x%0*x", digits, id&mask))
				break
			}
		}
	}
	slices.Sort(terms)
	return "q" + strings.Join(slices.Compact(terms), "+")
}
