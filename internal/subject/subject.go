// Package subject says what can be under test. Each kind is a package below this one.
//
// Whatever it is, a subject comes down to workers that play scenarios tick by tick. So the checks, the
// goldens and explain are written once. They ask a subject what it can do, and never what kind it is.
package subject

import (
	"context"
	"path/filepath"
	"time"

	"github.com/samebits/samebits/internal/build"
	"github.com/samebits/samebits/internal/launch"
	"github.com/samebits/samebits/internal/worker/client"
)

// Subject is something under test.
type Subject interface {
	About() About
	// Worker builds the subject for a plan that can run. The timeout is for one tick, natively.
	Worker(ctx context.Context, plan launch.Plan, variant build.Variant, timeout time.Duration) (*client.Worker, error)
	// Close removes what was built.
	Close() error
}

// Source is a subject that is built from Go code, and so can be experimented on.
type Source interface {
	Subject
	Package() *build.Package
	// In returns the same subject in another copy of its module.
	In(ctx context.Context, moduleDir string) (Source, error)
}

// About is what is known of a subject before it is built.
type About struct {
	Name  string   // for a reader
	Words []string // that name it on samebits' command line

	ModuleDir string // where its goldens are kept by default
	Owner     string // what its goldens call it

	// Lacks says why, for each thing that the subject can't do.
	Lacks map[Ability]string

	Profile  string // the file that guides the compiler, if there is one
	Warnings []string
}

// Ability is something that a check may need of a subject.
type Ability int

// The abilities.
const (
	// Relaunch is to run in a fresh process, with other settings.
	Relaunch Ability = iota
	// Drive is to let the worker make each call: to start a second match, to give other inputs, to leave
	// State uncalled, to save and to load.
	Drive
)

// AboutPackage returns what follows from a subject's being built from a package.
func AboutPackage(p *build.Package) About {
	about := About{Name: p.Pattern, Words: []string{p.Pattern}, ModuleDir: p.ModuleDir, Owner: p.ImportPath, Warnings: p.Warnings}
	if relative, err := filepath.Rel(p.ModuleDir, p.Dir); err == nil && filepath.IsLocal(relative) {
		about.Owner = "./" + filepath.ToSlash(relative)
	}
	about.Profile = p.Profile
	if relative, err := filepath.Rel(p.Go.Dir, p.Profile); err == nil && p.Profile != "" {
		about.Profile = relative
	}
	return about
}
