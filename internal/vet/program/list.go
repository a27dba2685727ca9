package program

import (
	"cmp"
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
	IEEEPath  = "github.com/samebits/samebits/ieee"
)

// Subject says where the analysis starts, and what makes a value matter.
type Subject int

// The subjects.
const (
	Simulations Subject = iota // scenarios and simulation types, by what State writes
	Mains                      // main functions, by standard output and the exit code
	Tests                      // Test functions, by their verdicts
	Libraries                  // every function, and every value
)

const listedFields = "-json=ImportPath,Dir,Standard,DepOnly,GoFiles,CgoFiles,SFiles,IgnoredGoFiles,Imports,ImportMap,Module," +
	"TestGoFiles,XTestGoFiles,TestImports,XTestImports"

// Listed is what the go command says of a package.
type Listed struct {
	ImportPath, Dir   string
	Export            string
	Standard, DepOnly bool
	GoFiles, CgoFiles []string
	SFiles            []string
	CompiledGoFiles   []string
	IgnoredGoFiles    []string
	Imports           []string
	ImportMap         map[string]string
	Module            struct {
		Path, GoVersion string
		Main            bool
	}

	TestGoFiles, XTestGoFiles []string // in a Listing, TestGoFiles holds only those to load
	TestImports, XTestImports []string
	Tested                    string // the package under test, if this one is loaded for its tests
}

// Listing is a set of packages and their dependencies, each after all that it imports.
type Listing struct {
	Go       gotool.Go
	Subject  Subject
	Packages []*Listed
}

// List lists the packages that match the patterns. The error is the go command's own.
func List(ctx context.Context, g gotool.Go, subject Subject, patterns []string) (Listing, error) {
	if i := slices.IndexFunc(patterns, func(pattern string) bool { return strings.HasSuffix(pattern, ".go") }); i >= 0 {
		return Listing{}, fmt.Errorf("%s is a file: name its package, as in ./game", patterns[i])
	}
	packages, err := list(ctx, g, patterns, "-deps", listedFields)
	if err != nil {
		return Listing{}, err
	}
	return Listing{g, subject, packages}.withTests(ctx)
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

// refusal returns the go command's error for a package that does not compile.
func (l Listing) refusal(ctx context.Context, listed *Listed) error {
	_, err := list(ctx, l.Go, []string{cmp.Or(listed.Tested, listed.ImportPath)}, "-export", fmt.Sprint("-test=", listed.Tested != ""), "-json=ImportPath")
	return err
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
