package program

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"

	"github.com/samebits/samebits/internal/gotool"
)

// The packages of samebits that the analysis knows by name.
const (
	SimPath   = "github.com/samebits/samebits/sim"
	FixedPath = "github.com/samebits/samebits/fixed"
)

// Listed is what the go command says of a package.
type Listed struct {
	ImportPath, Dir   string
	Export, BuildID   string
	Standard, DepOnly bool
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

// List compiles the packages that match the patterns. The error is the go command's own.
func List(ctx context.Context, g gotool.Go, patterns []string) (Listing, error) {
	out, _, err := g.Run(ctx, slices.Concat([]string{
		"list", "-deps", "-export", "-compiled", "-buildvcs=false",
		"-json=ImportPath,Dir,Export,BuildID,Standard,DepOnly,CompiledGoFiles,IgnoredGoFiles,Imports,ImportMap,Module", "--",
	}, patterns)...)
	listing := Listing{Go: g}
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		listed := new(Listed)
		err = decoder.Decode(listed)
		listing.Packages = append(listing.Packages, listed)
	}
	return listing, err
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
