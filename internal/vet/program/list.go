package program

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/toolchain/gotool"
)

// The packages of samebits that the analysis knows by name.
const (
	SimPath   = "github.com/samebits/samebits/sim"
	FixedPath = "github.com/samebits/samebits/fixed"
)

// Listed is what the go command says of a package.
type Listed struct {
	ImportPath, Dir   string
	Export            string
	Standard, DepOnly bool
	GoFiles, CgoFiles []string
	CompiledGoFiles   []string
	IgnoredGoFiles    []string
	Imports           []string
	ImportMap         map[string]string
	Module            struct {
		Path, GoVersion string
		Main            bool
	}
}

// Listing is a set of packages and their dependencies, each after all that it imports.
type Listing struct {
	Go       gotool.Go
	Packages []*Listed
}

// List lists the packages that match the patterns. The error is the go command's own.
func List(ctx context.Context, g gotool.Go, patterns []string) (Listing, error) {
	if i := slices.IndexFunc(patterns, func(pattern string) bool { return strings.HasSuffix(pattern, ".go") }); i >= 0 {
		return Listing{}, fmt.Errorf("%s is a file: name its package, as in ./game", patterns[i])
	}
	packages, err := list(ctx, g, patterns, "-deps", "-json=ImportPath,Dir,Standard,DepOnly,GoFiles,CgoFiles,IgnoredGoFiles,Imports,ImportMap,Module")
	return Listing{g, packages}, err
}

func list(ctx context.Context, g gotool.Go, patterns []string, flags ...string) ([]*Listed, error) {
	return gotool.List[*Listed](ctx, g, slices.Concat([]string{"-buildvcs=false"}, flags, []string{"--"}, patterns)...)
}

// compile returns the packages with their export data, and their files as cgo rewrites them.
func (l Listing) compile(ctx context.Context, paths []string) (map[string]*Listed, error) {
	compiled := map[string]*Listed{}
	if len(paths) == 0 {
		return compiled, nil
	}
	packages, err := list(ctx, l.Go, paths, "-export", "-compiled", "-json=ImportPath,Export,CompiledGoFiles")
	for _, listed := range packages {
		compiled[listed.ImportPath] = listed
	}
	return compiled, err
}

// closure returns the packages that pass the test, and all that they import.
func (l Listing) closure(test func(*Listed) bool) map[string]bool {
	set := map[string]bool{}
	for _, listed := range slices.Backward(l.Packages) {
		if set[listed.ImportPath] || test(listed) {
			set[listed.ImportPath] = true
			for _, path := range listed.Imports {
				set[path] = true
			}
		}
	}
	return set
}
