package explain

import (
	"context"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/samebits/samebits/internal/instrument/watch"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/source/convert"
	"github.com/samebits/samebits/internal/toolchain/bisect"
)

// A guess takes a build of its own, which pays only where more lines than these are fused.
const fewLines = 8

// isLarge reports whether the game has so many packages that experiments should start with the likeliest.
func (e *explainer) isLarge() bool { return len(e.pkg.OwnImports()) > 16 }

// editablePackages returns those that are not in the module cache.
func (e *explainer) editablePackages() []string {
	return slices.DeleteFunc(e.pkg.OwnImports(), func(importPath string) bool {
		listed, _ := e.pkg.Dependency(importPath)
		return e.pkg.Settings.InModuleCache(listed.Dir)
	})
}

// nearPackages returns the editable ones, and those that they import themselves. That leaves out an engine's insides.
func (e *explainer) nearPackages() []string {
	near := e.editablePackages()
	for _, path := range e.pkg.LocalFiles() {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			continue
		}
		for _, spec := range file.Imports {
			importPath, _ := strconv.Unquote(spec.Path.Value) // It has been parsed.
			near = append(near, importPath)
		}
	}
	return slices.DeleteFunc(e.pkg.OwnImports(), func(importPath string) bool { return !slices.Contains(near, importPath) })
}

// likelyPackages returns those of a large game in which fusion may matter, so that a trial need not compile its
// whole engine again. It returns nil if there is no such guess.
func (c *comparison) likelyPackages(ctx context.Context) []string {
	if !c.isLarge() {
		return nil
	}
	c.watchSums(ctx, c.nearPackages())
	folders := map[string]bool{}
	for _, sum := range c.sums {
		for _, frame := range sum.Stack {
			folders[filepath.Dir(frame.File)] = true
		}
	}
	var likely []string
	for _, importPath := range c.pkg.OwnImports() {
		if listed, _ := c.pkg.Dependency(importPath); folders[listed.Dir] {
			likely = append(likely, importPath)
		}
	}
	return likely
}

// watchSums plays the side that does not fuse, to find the sums in some packages that fusion would have changed.
// That is only a guess, so a failure just leaves none.
func (c *comparison) watchSums(ctx context.Context, packages []string) {
	const mostValues = 16
	i := slices.Index(c.fuses[:], false)
	if i < 0 || c.sumsKnown {
		return
	}
	c.sumsKnown = len(packages) == len(c.pkg.OwnImports())
	// It is played once, so the time to compile it counts for more than its speed.
	w, err := c.workerAs(ctx, c.sides[i], watch.Variant(convert.Sums.Flag()+" -N -l", packages, c.sides[i].variant(c.asChecked()), c.pkg, c.runner.recipe()))
	if err != nil {
		return
	}
	var values []float64
	for _, d := range firstFew(c.differences, mostValues) {
		want, _ := d.Want.Number()
		got, _ := d.Got.Number()
		values = append(values, want, got)
	}
	file := c.pkg.TempPath("sums")
	unfused, err := w.TraceOrCrash(ctx, c.match, c.tick, watch.LookingOutFor(values), result.Setting{Variable: watch.LogVariable, Value: file})
	if err != nil {
		return
	}
	log, _ := os.ReadFile(file)
	sums := watch.Sums(log)
	// All was well until the bad tick, so a sum that first changes late is suspect. A program runs on past that tick.
	if c.driven() {
		slices.Reverse(sums)
	}
	c.sums = moveToFront(sums, func(s watch.Sum) bool { return s.GivesValue })

	// The build can also imitate fusion, so a search in it is far cheaper than one with the compiler.
	changes := func(some []watch.Sum) (bool, error) {
		fused, err := w.TraceOrCrash(ctx, c.match, c.tick, watch.Fusing(some))
		return agreementOf(unfused, fused).differ, err
	}
	if enough, _ := changes(c.sums); enough {
		guilty, _ := bisect.SearchRanked(c.sums, changes)
		c.sums, c.sumsKnown = append(guilty, c.sums...), true
	}
}

// linesOf returns those of some lines that any of the sums is on, in the order of the sums.
func linesOf(sums []watch.Sum, lines []bisect.Line) (found []bisect.Line) {
	// After -trimpath, a run knows other folders than the compiler does.
	samePlace := func(a, b bisect.Position) bool {
		return a.Line == b.Line && filepath.Base(a.File) == filepath.Base(b.File)
	}
	for _, sum := range sums {
		for _, line := range lines {
			depth := min(len(sum.Stack), len(line.Stack))
			isOn := slices.EqualFunc(sum.Stack[len(sum.Stack)-depth:], line.Stack[len(line.Stack)-depth:], samePlace)
			if isOn && !slices.ContainsFunc(found, line.Is) {
				found = append(found, line)
			}
		}
	}
	return found
}
