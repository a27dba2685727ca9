package vet

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/source/vet/program"
	"github.com/samebits/samebits/internal/source/vet/rewrite"
	"github.com/samebits/samebits/internal/source/vet/rule"
)

// Rewrite works out how to make the float code that the packages' roots reach portable, and writes nothing. It edits
// the user's own packages, and the modules that are named. Generated files, excluded ones and silenced lines stay as they are.
// If it leaves nothing, it also gives the scenarios the profile that they then keep to.
func Rewrite(ctx context.Context, options Options, modules []string) (*result.Rewrite, error) {
	excluded, err := options.exclusion()
	if err != nil {
		return nil, err
	}
	s, err := options.survey(ctx, scope{hostOnly: options.HostOnly, restores: true, modules: modules})
	if err != nil {
		return nil, err
	}
	plan := &result.Rewrite{Counts: map[string]int{}, Dependencies: map[string]int{}}
	byFile := map[string][]need{}
	needs, anySilenced := s.needs(excluded)
	for _, n := range needs {
		pkg, sameFile := n.in.PackageAt(n.Pos), byFile[n.at.File]
		leave := func(why string) { plan.Left = append(plan.Left, result.Unfixed{Position: n.at, Why: why}) }
		switch {
		case excluded.hasFile(pkg.ImportPath, n.at.File):
			plan.Excluded++
		case !s.edits(pkg.Listed):
			plan.Dependencies[pkg.Module.Path]++
		case s.isGenerated(n.at.File):
			leave("this file is generated, so its generator must make the change")
		case n.Err != nil:
			leave(n.Err.Error())
		case n.disputed || !s.typesAgree(n):
			leave("the change that is right here on one platform is wrong on another: " +
				"give the type one name on all, as in type Real = float32, and use that, or make the change by hand")
		case sameFile != nil && sameFile[0].in.PackageAt(n.Pos) == nil: // cgo makes another copy of a file for each platform
			leave("only another platform reaches this line of a file that uses cgo: run samebits fix again")
		default:
			byFile[n.at.File] = append(sameFile, n)
			plan.Counts[string(n.Change.Kind)]++
		}
	}
	unexamined, excludedFiles := excluded.apply(s.unexamined())
	plan.Excluded += excludedFiles
	if len(options.Exclude) > 0 { // The proof will pass over excluded assembly, so that counts too.
		_, excludedAssembly := excluded.apply(s.linesBreaking(rule.FloatAssembly))
		plan.Excluded += excludedAssembly
	}
	for _, h := range unexamined {
		plan.Left = append(plan.Left, result.Unfixed{Position: h.Position, Why: h.Message})
	}
	slices.SortFunc(plan.Left, func(a, b result.Unfixed) int { return a.Compare(b.Position) })
	if !plan.LeavesAny() && !anySilenced && plan.Excluded == 0 {
		var promises []need
		plan.Profile, promises = s.promises()
		for _, n := range promises {
			sameFile, isExcluded := byFile[n.at.File], excluded.hasFile(n.in.PackageAt(n.Pos).ImportPath, n.at.File)
			if !isExcluded && (sameFile == nil || sameFile[0].in.PackageAt(n.Pos) != nil) {
				byFile[n.at.File] = append(sameFile, n)
				plan.Promises++
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		file, err := rewritten(name, byFile[name])
		if err != nil {
			return nil, err
		}
		plan.Files = append(plan.Files, file)
	}
	plan.Builds = s.environments(plan.Files)
	for _, pkg := range s.builds[0].Packages {
		if pkg.HasScenarios() {
			plan.Scenarios = appendNew(plan.Scenarios, cmp.Or(pkg.Tested, pkg.ImportPath))
		}
	}
	return plan, s.keepStartupOrder(ctx, plan.Files)
}

// A need is what the first build that reaches a place needs there.
type need struct {
	rewrite.Need
	in       *program.Program
	at       result.Position
	disputed bool // another build needs another change
}

// needs returns each place that some build finds unportable, and that no comment silences, and whether there are others.
func (s *survey) needs(excluded exclusion) (needs []need, anySilenced bool) {
	type place struct{ start, end result.Position }
	index := map[place]int{}
	for _, b := range s.builds {
		isEdited := func(pos token.Pos) bool {
			pkg, filename := b.PackageAt(pos), b.Origin(pos).Filename
			return s.edits(pkg.Listed) && !s.isGenerated(filename) && !excluded.hasFile(pkg.ImportPath, filename)
		}
		silenced, _ := silencedLines(b.Program)
		b.ReadOutside(s.edits)
		for _, found := range rewrite.Plan(b.reaches, isEdited) {
			if b.IsCgo(found.Pos) {
				continue
			}
			if silenced[lineAt(b.Program, found.Pos)] {
				anySilenced = true
				continue
			}
			at := place{start: positionOf(b.Origin(found.Pos))}
			if found.Change != nil {
				at.end = positionOf(b.Origin(found.Change.Node.End()))
			}
			if i, known := index[at]; !known {
				index[at], needs = len(needs), append(needs, need{Need: found, in: b.Program, at: at.start})
			} else if needs[i].Pos == found.Pos && !reflect.DeepEqual(needs[i].Change, found.Change) {
				needs[i].disputed = true
			}
		}
	}
	return needs, anySilenced
}

func (s *survey) isGenerated(filename string) bool {
	file, err := s.sources.Parse(filename)
	return err != nil || ast.IsGenerated(file)
}

// typesAgree reports whether a change means the same in every build that has its file, whether that build reaches it
// or not. It does if the result and the operands have types of one name and one kind.
func (s *survey) typesAgree(n need) bool {
	var values []ast.Expr
	switch node := n.Change.Node.(type) {
	case *ast.AssignStmt:
		values = node.Lhs
	case *ast.CallExpr:
		values = []ast.Expr{node}
		if len(node.Args) == 1 && n.Change.Kind == rewrite.Conversion {
			// A conversion's change names no type but the one that is written already.
			return s.agreeOn(n, kindOf, node, node.Args[0])
		}
	case ast.Expr:
		values = []ast.Expr{node}
	}
	return s.agreeOn(n, func(t types.Type) string { return t.String() + " " + kindOf(t) }, values...)
}

// agreeOn reports whether a description of some expressions' types is the same in every build that has them.
func (s *survey) agreeOn(n need, describe func(types.Type) string, values ...ast.Expr) bool {
	own := n.in.PackageAt(n.Pos).Info
	for _, b := range s.builds {
		pkg := b.PackageAt(n.Pos)
		if pkg != nil && slices.ContainsFunc(values, func(e ast.Expr) bool { return describe(pkg.Info.TypeOf(e)) != describe(own.TypeOf(e)) }) {
			return false
		}
	}
	return true
}

func kindOf(t types.Type) string {
	basic, ok := t.Underlying().(*types.Basic)
	if !ok {
		return "other"
	}
	return fmt.Sprint(basic.Info() & types.IsNumeric)
}

// rewritten makes one file's changes.
func rewritten(name string, needs []need) (file result.Rewritten, err error) {
	p := needs[0].in
	pkg := p.PackageAt(needs[0].Pos)
	file = result.Rewritten{Path: name, Package: cmp.Or(pkg.Tested, pkg.ImportPath), Module: pkg.Module.Path, Before: p.Text(name)}
	var changes []*rewrite.Change
	for _, n := range needs {
		changes = append(changes, n.Change)
		file.CallsIEEE = file.CallsIEEE || n.Change.Kind != rewrite.Rounded && n.Change.Kind != rewrite.Promise
	}
	if file.After, err = rewrite.Apply(p, file.Before, changes); err != nil {
		return file, fmt.Errorf("%s would not parse after the changes: %w", name, err)
	}
	return file, nil
}

func (o Options) survey(ctx context.Context, within scope) (*survey, error) {
	subject, err := o.subject()
	if err != nil {
		return nil, err
	}
	listing, err := program.List(ctx, o.Go, subject, o.Patterns)
	if err != nil {
		return nil, err
	}
	return surveyOf(ctx, listing, within)
}
