// Package workers builds a worker around a user's scenarios for any target, and drives it.
package workers

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/samebits/samebits/internal/memo"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

const (
	simPath   = "github.com/samebits/samebits/sim"
	signature = "func Scenarios() []sim.Scenario"

	// DefaultTimeout is how long one tick may take before a simulation counts as hung.
	DefaultTimeout = 30 * time.Second
)

// Package is a Go package that exports Scenarios.
type Package struct {
	Pattern    string // as the user gave it
	ImportPath string
	Dir        string
	ModuleDir  string   // of the user's module, which goldens belong to
	Imports    []string // every package that it is built from, itself too, but not the standard library
	ImportDirs []string // their folders
	Go         gotool.Go
	Host       target.Host
	Timeout    time.Duration // for one tick, natively

	scratch string // holds the workers until Close
	mainDir string // where the generated main package seems to be

	workers  memo.Table[*Worker]
	builds   memo.Table[build]
	binaries atomic.Int32 // how many have been named
}

type listedPackage struct {
	ImportPath, Name, Dir string
	Standard, DepOnly     bool
	CgoFiles, Deps        []string
	Error                 *struct{ Err string }
	Module                *struct {
		Dir  string
		Main bool
	}
}

// Open finds the package that a pattern names from a folder. The caller must close it.
func Open(ctx context.Context, dir, pattern string) (*Package, error) {
	return OpenUnder(ctx, gotool.Go{Dir: dir}, pattern, os.TempDir())
}

// OpenUnder is Open for a caller that would rather remove a folder of its own than call Close.
func OpenUnder(ctx context.Context, g gotool.Go, pattern, scratchParent string) (*Package, error) {
	var err error
	if g.Dir, err = filepath.Abs(g.Dir); err != nil {
		return nil, err
	}
	settings, err := g.Settings(ctx)
	if err != nil {
		return nil, err
	}
	if err := settings.RequireModule(); err != nil {
		return nil, err
	}
	if strings.HasSuffix(pattern, ".go") {
		return nil, fmt.Errorf("%s is a file: name its folder, as in ./scenarios", pattern)
	}
	listed, err := list(ctx, g, pattern)
	if err != nil {
		return nil, err
	}
	root, err := soleRoot(listed, pattern)
	if err != nil {
		return nil, err
	}
	p := &Package{
		Pattern: pattern, ImportPath: root.ImportPath, Dir: root.Dir,
		Host: target.Detect(settings.GOHOSTOS, settings.GOHOSTARCH), Timeout: DefaultTimeout,
	}
	for _, dep := range listed {
		if dep.Standard {
			continue
		}
		if dep.ImportPath == simPath && dep.Error != nil {
			return nil, fmt.Errorf("the samebits library is not set up in this module: add it to go.mod as its README says, "+
				"and run go mod tidy\n%s", strings.TrimSuffix(strings.SplitN(dep.Error.Err, "\n", 2)[0], "; to add it:"))
		}
		if len(dep.CgoFiles) > 0 {
			return nil, fmt.Errorf("%s uses cgo, which can't be built for other targets: keep it out of what %s imports, "+
				"or set CGO_ENABLED=0 if your game is built that way", dep.ImportPath, pattern)
		}
		p.Imports, p.ImportDirs = append(p.Imports, dep.ImportPath), append(p.ImportDirs, dep.Dir)
	}

	// Beneath the package, the main package may import it even if it is internal. Go lays no
	// overlay over a dependency.
	p.ModuleDir, p.mainDir = filepath.Dir(settings.GOMOD), filepath.Dir(settings.GOMOD)
	if root.Module != nil && root.Module.Main {
		p.ModuleDir, p.mainDir = root.Module.Dir, root.Dir
	}
	p.mainDir = filepath.Join(p.mainDir, mainFolder)
	if p.scratch, err = os.MkdirTemp(scratchParent, "samebits-"); err != nil {
		return nil, err
	}
	// With its own files in there too, an interrupted go command leaves nothing behind.
	p.Go = g.With("GOTMPDIR=" + p.scratch)
	return p, p.writeMain()
}

// Close removes the package's workers.
func (p *Package) Close() error { return os.RemoveAll(p.scratch) }

func list(ctx context.Context, g gotool.Go, pattern string) ([]listedPackage, error) {
	// Without a C compiler, Go would quietly leave cgo files out.
	if os.Getenv("CGO_ENABLED") != "0" {
		g = g.With("CGO_ENABLED=1")
	}
	listed, err := gotool.List[listedPackage](ctx, g, "-e", "-deps", "-json=ImportPath,Name,Dir,Standard,DepOnly,CgoFiles,Deps,Error,Module", "--", pattern)
	if err != nil {
		return nil, fmt.Errorf("can't load %s: %w", pattern, err)
	}
	return listed, nil
}

func soleRoot(listed []listedPackage, pattern string) (listedPackage, error) {
	roots := slices.DeleteFunc(slices.Clone(listed), func(p listedPackage) bool { return p.DepOnly })
	if len(roots) != 1 {
		return listedPackage{}, fmt.Errorf("%s matches %d packages: name the one that exports %s", pattern, len(roots), signature)
	}
	root := roots[0]
	switch {
	case root.Error != nil && root.Name == "":
		return root, fmt.Errorf("can't load %s: %s\nName the package that exports %s by a path that starts with a dot, as in ./scenarios, or . for this folder", pattern, root.Error.Err, signature)
	case root.Error != nil:
		return root, fmt.Errorf("can't load %s: %s", pattern, root.Error.Err)
	case root.Name == "main":
		return root, fmt.Errorf("%s is package main, which can't be imported: move Scenarios and the simulation to a package of their own", pattern)
	case !slices.Contains(root.Deps, simPath):
		return root, fmt.Errorf("%s does not import %s: it must export %s", pattern, simPath, signature)
	}
	return root, nil
}
