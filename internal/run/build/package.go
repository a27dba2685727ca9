// Package build turns a user's Go package into a binary for a target.
//
// It builds as the user's own go build would, with their GOFLAGS and their profile, and then with a
// [Variant]'s switches on top. What goes into the binary is the subject's affair, which it says in a
// [Recipe]. Generated files exist only in an overlay, so nothing is written to the user's tree.
package build

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/mod/modfile"

	"github.com/samebits/samebits/internal/run/target"
	"github.com/samebits/samebits/internal/sys/memo"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

// Samebits is the path of this module.
const Samebits = "github.com/samebits/samebits"

// Package is a Go package in a user's module, or one that the module depends on.
type Package struct {
	Listed
	Pattern   string   // as the user gave it
	ModuleDir string   // of the user's module, which goldens belong to
	Imports   []string // every package that it is built from, itself too, but not the standard library
	Cgo       string   // one of those that has C code, or ""
	Go        gotool.Go
	Settings  gotool.Settings

	Profile  string   // the file that guides the compiler, if the game ships with one
	Warnings []string // ways in which the binaries may differ from the game that ships

	listed    []Listed
	scratch   string // holds the binaries until Close
	binaries  memo.Table[Binary]
	compilers memo.Table[[]string]
	named     atomic.Int32 // how many files have been named in scratch
}

// Listed is what the go command says of a package.
type Listed struct {
	ImportPath, Name, Dir             string
	Standard, DepOnly                 bool
	GoFiles, CgoFiles, IgnoredGoFiles []string
	SFiles, EmbedFiles                []string
	TestGoFiles, XTestGoFiles         []string
	Deps                              []string
	Error                             *struct{ Err string }
	Module                            *struct {
		Path, Dir string
		Main      bool
	}
}

const listedFields = "-json=ImportPath,Name,Dir,Standard,DepOnly,GoFiles,CgoFiles,SFiles,EmbedFiles,IgnoredGoFiles,TestGoFiles,XTestGoFiles,Deps,Error,Module"

// Place is where to look for a package, and to keep what is built.
type Place struct {
	Go      gotool.Go // its Dir is where patterns apply
	Scratch string    // the folder to make a temporary one in; by default the system's
}

// Find returns the one package that a pattern names. The caller must close it.
func Find(ctx context.Context, place Place, pattern string) (_ *Package, err error) {
	p := &Package{Pattern: pattern, Go: place.Go}
	if p.Go.Dir, err = filepath.Abs(p.Go.Dir); err != nil {
		return nil, err
	}
	if p.Settings, err = p.Go.Settings(ctx); err != nil {
		return nil, err
	}
	if err := p.Settings.RequireModule(); err != nil {
		return nil, err
	}
	// Without a C compiler the go command turns cgo off unasked, and would quietly build other code than ships.
	if _, err := exec.LookPath(compilerName(p.Settings.CC)); os.Getenv("CGO_ENABLED") != "0" && (err != nil || p.Settings.GOARCH != p.Settings.GOHOSTARCH) {
		p.Go, p.Settings.Cgo = p.Go.With("CGO_ENABLED=1"), "1"
	}
	if err := p.load(ctx); err != nil {
		return nil, p.blameCgo(ctx, err)
	}
	p.ModuleDir = filepath.Dir(p.Settings.GOMOD)
	if p.InOwnModule() {
		p.ModuleDir = p.Module.Dir
	}
	if err := p.findProfile(ctx); err != nil {
		return nil, err
	}
	if p.scratch, err = os.MkdirTemp(place.Scratch, "samebits-"); err != nil {
		return nil, err
	}
	// With its own files in there too, an interrupted go command leaves nothing behind.
	p.Go = p.Go.With("GOTMPDIR=" + p.scratch)
	// A fifth of the go command's time is otherwise the collector's.
	p.Go = p.Go.With("GOGC=" + cmp.Or(os.Getenv("GOGC"), "300"))
	return p, nil
}

// Close removes all that was built. Windows holds a program's file for a moment after its end, and a virus
// scanner for as long as it likes. So this tries for a while, and a temporary file that stays changes no verdict.
func (p *Package) Close() error {
	_ = robustio.RemoveAll(p.scratch)
	return nil
}

// InOwnModule reports whether the package is the user's. Go lays no overlay over a dependency.
func (p *Package) InOwnModule() bool { return p.Module != nil && p.Module.Main }

// List asks the go command about packages and all that they import, and leaves their errors to the caller.
func (p *Package) List(ctx context.Context, patterns ...string) ([]Listed, error) {
	return list(ctx, p.Go, slices.Concat([]string{"--"}, patterns)...)
}

func list(ctx context.Context, g gotool.Go, args ...string) ([]Listed, error) {
	return gotool.List[Listed](ctx, g, slices.Concat([]string{"-e", "-deps", "-buildvcs=false", "-pgo=off", listedFields}, args)...)
}

func (p *Package) load(ctx context.Context) (err error) {
	if strings.HasSuffix(p.Pattern, ".go") {
		return fmt.Errorf("%s is a file: name its folder, as in ./scenarios", p.Pattern)
	}
	if p.listed, err = p.List(ctx, p.Pattern); err != nil {
		return fmt.Errorf("can't load %s: %w", p.Pattern, err)
	}
	roots := slices.DeleteFunc(slices.Clone(p.listed), func(l Listed) bool { return l.DepOnly })
	if len(roots) != 1 {
		return fmt.Errorf("%s matches %d packages: name one", p.Pattern, len(roots))
	}
	switch p.Listed = roots[0]; {
	case p.Error != nil && p.Name == "":
		return fmt.Errorf("can't load %s: %s\n%s", p.Pattern, p.Error.Err, p.adviseOnMissing())
	case p.Error != nil:
		return fmt.Errorf("can't load %s: %s", p.Pattern, p.Error.Err)
	}
	p.noteImports()
	return nil
}

// adviseOnMissing gives the way on for a pattern that names no package.
func (p *Package) adviseOnMissing() string {
	root := filepath.Dir(p.Settings.GOMOD)
	_, errHere := os.Stat(filepath.Join(p.Go.Dir, p.Pattern))
	_, errAtRoot := os.Stat(filepath.Join(root, p.Pattern))
	switch {
	case errHere != nil && errAtRoot == nil && strings.HasPrefix(p.Pattern, "."):
		return "It is at the module's root, so run samebits in " + root
	case p.Pattern == "./scenarios":
		return "Run samebits init to write a first scenario, or name the package that has Scenarios. With --program or --test, none is needed"
	}
	return "Name the package by a path that starts with a dot, as in ./scenarios, or . for this folder"
}

// Reload learns what a recipe for the package itself is built from, which for a test is more than the package is.
func (p *Package) Reload(ctx context.Context, recipe Recipe) (err error) {
	if p.listed, err = p.listRecipe(ctx, p.Go, recipe); err != nil {
		return fmt.Errorf("can't load %s: %w", p.Pattern, err)
	}
	p.noteImports()
	p.Profile, p.Warnings = "", nil
	return p.findProfile(ctx)
}

// ListFor returns the packages that a recipe is built from for a system and a target.
func (p *Package) ListFor(ctx context.Context, recipe Recipe, goos string, t target.Target) ([]Listed, error) {
	env, err := p.env(ctx, goos, t, "")
	if err != nil {
		return nil, err
	}
	return p.listRecipe(ctx, p.Go.With(env...), recipe)
}

func (p *Package) listRecipe(ctx context.Context, g gotool.Go, recipe Recipe) ([]Listed, error) {
	args := []string{fmt.Sprint("-test=", recipe.Test), "--", recipe.Main}
	if len(recipe.Files) == 0 {
		return list(ctx, g, args...)
	}
	overlay, err := p.writeOverlay(recipe.Files)
	if err != nil {
		return nil, err
	}
	text, _ := json.Marshal(struct{ Replace map[string]string }{overlay}) // strings always can be
	path := p.TempPath("overlay.json")
	if err := os.WriteFile(path, text, 0o666); err != nil {
		return nil, err
	}
	return list(ctx, g, slices.Insert(args, 0, "-overlay="+path)...)
}

// isLocal reports whether a package is one that the user can edit, and so one that an overlay can change.
func (p *Package) isLocal(l Listed) bool {
	if l.Standard || l.Module == nil || l.Module.Path == Samebits && !l.Module.Main {
		return false
	}
	// In samebits' own module, the library is not the game.
	if inner, ours := strings.CutPrefix(l.ImportPath, Samebits+"/"); ours && l.Module.Path == Samebits && l.ImportPath != p.ImportPath &&
		!strings.HasPrefix(inner, "scenarios") && !strings.Contains(inner, "/testdata/") {
		return false
	}
	return !p.Settings.InModuleCache(l.Dir)
}

// OwnImports returns the packages that the simulation is built from, less the standard library and what
// samebits brings. Changing their flags compiles nothing else again.
func (p *Package) OwnImports() []string {
	harness := []string{Samebits + "/sim", Samebits + "/fixed", Samebits + "/floatprobe", "github.com/zeebo/xxh3", "github.com/klauspost/cpuid"}
	return slices.DeleteFunc(slices.Clone(p.Imports), func(pkg string) bool {
		return slices.ContainsFunc(harness, func(root string) bool { return strings.HasPrefix(pkg+"/", root+"/") }) ||
			strings.HasPrefix(pkg, Samebits+"/internal/") && !strings.Contains(pkg, "/testdata/")
	})
}

// LocalFiles returns the Go files of the user's own packages.
func (p *Package) LocalFiles() []string {
	return p.FilesOf(p.listed, func(l Listed) []string { return slices.Concat(l.GoFiles, l.CgoFiles) })
}

// Embedded returns the files that the user's own packages embed.
func (p *Package) Embedded() []string {
	return p.FilesOf(p.listed, func(l Listed) []string { return l.EmbedFiles })
}

// FilesOf returns the paths of some files of the user's own packages in a listing, without those that the go command generates.
func (p *Package) FilesOf(listed []Listed, names func(Listed) []string) (paths []string) {
	for _, l := range listed {
		if !p.isLocal(l) {
			continue
		}
		for _, name := range names(l) {
			if path := filepath.Join(l.Dir, name); !filepath.IsAbs(name) && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// IsBuiltFrom reports whether a file of the user's is code or is embedded, and so is not merely read by a run.
func (p *Package) IsBuiltFrom(path string) bool {
	return filepath.Ext(path) == ".go" || slices.Contains(p.Embedded(), path)
}

// DataFolder returns the folder with all that a program which runs in dir may read: the outermost of
// the modules that the package is built from which holds dir.
func (p *Package) DataFolder(dir string) string {
	for _, l := range p.listed {
		if l.Module == nil || l.Module.Dir == "" {
			continue
		}
		if relative, err := filepath.Rel(l.Module.Dir, dir); err == nil && filepath.IsLocal(relative) && (l.Module.Main || l.Module.Path != Samebits || !l.DepOnly) {
			dir = l.Module.Dir
		}
	}
	return dir
}

func (p *Package) noteImports() {
	p.Imports, p.Cgo = nil, firstWithCgo(p.listed)
	for _, dep := range p.listed {
		// A package that is compiled anew for a test has that after its path. The test's own two get the package's flags.
		path, _, _ := strings.Cut(dep.ImportPath, " ")
		if !dep.Standard && path != p.ImportPath+"_test" && path != p.ImportPath+".test" && !slices.Contains(p.Imports, path) {
			p.Imports = append(p.Imports, path)
		}
	}
}

// Dependency returns what is known of a package that this one is built from.
func (p *Package) Dependency(importPath string) (Listed, bool) {
	at := slices.IndexFunc(p.listed, func(l Listed) bool { return l.ImportPath == importPath })
	if at < 0 {
		return Listed{}, false
	}
	return p.listed[at], true
}

// ModulePath returns the path of the user's module.
func (p *Package) ModulePath() string {
	text, _ := os.ReadFile(filepath.Join(p.ModuleDir, "go.mod")) // the go command has just read it
	return modfile.ModulePath(text)
}
