// Package scenario is the subject that a package's Scenarios function returns.
package scenario

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/samebits/samebits/internal/build"
	"github.com/samebits/samebits/internal/launch"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/subject"
	"github.com/samebits/samebits/internal/toolchain/gotool"
	"github.com/samebits/samebits/internal/worker/client"
)

const (
	simPath    = build.Samebits + "/sim"
	workerPath = simPath + "/worker"
	signature  = "func Scenarios() []sim.Scenario"
)

type source struct{ pkg *build.Package }

// Open finds the package that a pattern names. The caller must close it.
func Open(ctx context.Context, place build.Place, pattern string) (subject.Source, error) {
	pkg, err := build.Find(ctx, place, pattern)
	if err != nil {
		return nil, err
	}
	if err := findScenarios(pkg); err != nil {
		return nil, errors.Join(err, pkg.Close())
	}
	return source{pkg}, nil
}

func (s source) About() subject.About    { return subject.AboutPackage(s.pkg) }
func (s source) Package() *build.Package { return s.pkg }
func (s source) Close() error            { return s.pkg.Close() }

func (s source) In(ctx context.Context, moduleDir string) (subject.Source, error) {
	return Open(ctx, build.Place{Go: gotool.Go{Dir: moduleDir}}, s.pkg.ImportPath)
}

func (s source) Worker(ctx context.Context, plan launch.Plan, variant build.Variant, timeout time.Duration) (*client.Worker, error) {
	binary, err := s.pkg.Compile(ctx, s.recipe(variant), plan.GOOS, plan.Target, variant)
	if _, refused := errors.AsType[*build.Error](err); refused {
		return nil, s.blameSetUp(ctx, err)
	} else if err != nil {
		return nil, err
	}
	w := client.New(plan, timeout, func(ctx context.Context, settings []result.Setting) (launch.Process, error) {
		return plan.Start(ctx, launch.Program{Path: binary.Path, Dir: s.pkg.Dir, Settings: settings})
	})
	w.Diagnostics = binary.Diagnostics
	if err := w.Describe(ctx); err != nil {
		return nil, fmt.Errorf("%s on %s: %w", s.pkg.Pattern, plan.Name, err)
	}
	return w, nil
}

const mainSource = `package main

import (
	subject %q

	worker %q
)

func main() { worker.Main(subject.Scenarios) }
`

// recipe puts a main package beneath the user's, from where it may import that even if it is internal.
func (s source) recipe(variant build.Variant) build.Recipe {
	dir, importPath := s.pkg.Dir, s.pkg.ImportPath
	if !s.pkg.InOwnModule() {
		dir, importPath = s.pkg.ModuleDir, s.pkg.ModulePath()
	}
	recipe, serve := build.Recipe{Main: filepath.Join(dir, "samebits_worker"), Files: map[string]string{}}, workerPath
	if variant.Serve != "" {
		serve, recipe.Files[filepath.Join(dir, "samebits_serve", "serve.go")] = importPath+"/samebits_serve", variant.Serve
	}
	recipe.Files[filepath.Join(recipe.Main, "main.go")] = fmt.Sprintf(mainSource, s.pkg.ImportPath, serve)
	return recipe
}

// blameSetUp returns the cause if a build failed because the module can't give the worker's own code.
func (s source) blameSetUp(ctx context.Context, buildErr error) error {
	listed, _ := s.pkg.List(ctx, workerPath) // without a listing, the build's error is the best there is
	for _, l := range listed {
		if l.Error != nil {
			return fmt.Errorf("this module lacks part of samebits' worker: run go mod tidy, and go mod vendor if it has a vendor folder\n%s", l.Error.Err)
		}
	}
	return buildErr
}
