package result

import "github.com/samebits/samebits/floatprobe"

// Rewrite is what samebits fix would change, and what it can't.
type Rewrite struct {
	Files  []Rewritten
	Counts map[string]int // the changes, by the name of their kind

	// Promises counts the scenarios that are given the Profile, among the changes to the files.
	Promises int
	Profile  floatprobe.Profile

	Left         []Unfixed      // in order of position
	Dependencies map[string]int // the places that need a change in each module that is not edited
	Excluded     int            // the places and unexamined files that the user's patterns leave out

	Scenarios []string   // the named packages that export Scenarios
	Builds    [][]string // the go command's settings for this machine, and then for each other build of a changed package
}

// LeavesAny reports whether some code may be unportable even after the changes.
func (r Rewrite) LeavesAny() bool { return len(r.Left)+len(r.Dependencies) > 0 }

// ChangesResults reports whether the changes are more than promises.
func (r Rewrite) ChangesResults() bool { return len(r.Counts) > 0 }

// Rewritten is one file's change.
type Rewritten struct {
	Path            string
	Package, Module string
	Before, After   []byte
	CallsIEEE       bool
}

// Unfixed is a place that may not be portable, and that fix does not change.
type Unfixed struct {
	Position
	Why string
}

// Fix is what samebits fix did.
type Fix struct {
	Rewrite
	Copies []ModuleCopy // that were made or renewed
}

// ModuleCopy is a dependency that now lives in the game's module.
type ModuleCopy struct {
	Module, Version string
	Dir             string
	Licensed        bool // it has a licence file
}
