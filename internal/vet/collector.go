package vet

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/vet/program"
	"github.com/samebits/samebits/internal/vet/rule"
)

// A collector turns the hazards of all roots into one finding for each rule and line of the user's code.
type collector struct {
	*program.Program
	silenced map[line]bool
	entries  []*entry
	byLine   map[ruleLine]*entry
}

type ruleLine struct {
	rule *rule.Rule
	line
}

// An entry is a finding whose message waits until all its sites are counted.
type entry struct {
	Finding
	what, advice string
}

func newCollector(p *program.Program) *collector {
	silenced, bare := silencedLines(p)
	c := &collector{Program: p, silenced: silenced, byLine: map[ruleLine]*entry{}}
	if p.Subject != program.Simulations {
		return c // these comments concern no program or test
	}
	for _, pos := range bare {
		c.entries = append(c.entries, &entry{
			Finding{Rule: "ignore", Position: c.position(pos)},
			"this comment gives no reason, so it silences nothing", "say after samebits:ignore why the line is safe",
		})
	}
	return c
}

func (c *collector) position(pos token.Pos) result.Position {
	at := c.Fset.Position(pos)
	return result.Position{File: at.Filename, Line: at.Line, Column: at.Column}
}

func (c *collector) line(pos token.Pos) line {
	at := c.Fset.Position(pos)
	return line{at.Filename, at.Line}
}

// own reports whether pos is in code that the user can edit.
func (c *collector) own(pos token.Pos) bool {
	pkg := c.PackageAt(pos)
	return pkg != nil && pkg.Own()
}

// add records the hazards that one rule found in one root's code.
func (c *collector) add(reach *program.Reach, broken *rule.Rule, hazards []rule.Hazard) {
	if len(hazards) == 0 {
		return
	}
	tree := reach.Walk(reach.Entries(), func(program.Edge) bool { return true })
	var distant []rule.Hazard
	for _, hazard := range hazards {
		// The compiler's wrappers, such as that of a method value, have no source.
		for path := pathTo(tree, hazard.Body); c.PackageAt(hazard.Pos) == nil && len(path) > 1; path = path[:len(path)-1] {
			last := path[len(path)-1]
			hazard.Body, hazard.Pos = last.From, rule.Start(c.Program, last.Site)
		}
		switch pkg := c.PackageAt(hazard.Pos); {
		case pkg != nil && pkg.Trusted(), c.silenced[c.line(hazard.Pos)]:
		case c.own(hazard.Pos):
			c.entry(reach, broken, hazard.Pos, hazard, pathTo(tree, hazard.Body))
		default:
			distant = append(distant, hazard)
		}
	}
	c.sumUp(reach, broken, distant, tree)
}

// sumUp reports the hazards in dependencies at as few of the user's calls as lead to them all.
// It is greedy: each round takes the call that leads to the most hazards that are still unreported.
func (c *collector) sumUp(reach *program.Reach, broken *rule.Rule, hazards []rule.Hazard, tree []program.Edge) {
	if len(hazards) == 0 {
		return
	}
	// An exit is a call from the user's code into a dependency.
	type exit struct {
		pos    token.Pos
		path   []program.Edge         // from the root to the call
		beyond []program.Edge         // the tree of all that it leads to
		holds  map[*program.Body]bool // the bodies in that tree
	}
	foreign := func(edge program.Edge) bool { return !c.own(program.Pos(edge.To.Instrs[0])) }
	var exits []exit
	addExit := func(pos token.Pos, path []program.Edge) {
		way := exit{pos, path, reach.Walk([]*program.Body{path[len(path)-1].To}, foreign), map[*program.Body]bool{}}
		for _, edge := range way.beyond {
			way.holds[edge.To] = true
		}
		exits = append(exits, way)
	}
	for _, into := range tree {
		if into.From == nil && foreign(into) {
			addExit(reach.Pos, []program.Edge{into})
		}
		for _, edge := range reach.Edges(into.To) {
			if pos := program.Pos(edge.Site); c.own(pos) && foreign(edge) {
				addExit(rule.Start(c.Program, edge.Site), append(pathTo(tree, into.To), edge))
			}
		}
	}
	exits = slices.DeleteFunc(exits, func(way exit) bool { return c.silenced[c.line(way.pos)] })
	for {
		var best exit
		var covered []rule.Hazard
		for _, way := range exits {
			if held := slices.DeleteFunc(slices.Clone(hazards), func(h rule.Hazard) bool { return !way.holds[h.Body] }); len(held) > len(covered) {
				best, covered = way, held
			}
		}
		if covered == nil {
			return
		}
		distance := func(h rule.Hazard) int {
			return slices.IndexFunc(best.beyond, func(edge program.Edge) bool { return edge.To == h.Body })
		}
		slices.SortStableFunc(covered, func(a, b rule.Hazard) int { return distance(a) - distance(b) })
		first := covered[0]
		first.Edits = nil
		found := c.entry(reach, broken, best.pos, first, slices.Concat(best.path, pathTo(best.beyond, first.Body)[1:]))
		for _, hazard := range covered {
			site := c.position(hazard.Pos)
			if !slices.ContainsFunc(found.Sites, func(known result.Position) bool { return known.File == site.File && known.Line == site.Line }) {
				found.Sites = append(found.Sites, site)
			}
		}
		hazards = slices.DeleteFunc(hazards, func(h rule.Hazard) bool { return best.holds[h.Body] })
	}
}

// pathTo returns the edges of a tree from its start to a body.
func pathTo(tree []program.Edge, body *program.Body) (path []program.Edge) {
	for _, edge := range slices.Backward(tree) {
		if edge.To == body {
			path, body = append(path, edge), edge.From
		}
	}
	slices.Reverse(path)
	return path
}

// entry returns the finding at pos, which it makes from the hazard if it is the first on its line.
func (c *collector) entry(reach *program.Reach, broken *rule.Rule, pos token.Pos, hazard rule.Hazard, path []program.Edge) *entry {
	key := ruleLine{broken, c.line(pos)}
	found := c.byLine[key]
	if found == nil {
		found = &entry{Finding{Rule: broken.Name, Cause: broken.Cause, Position: c.position(pos)}, hazard.What, broken.Advice}
		c.byLine[key], c.entries = found, append(c.entries, found)
		if pos != hazard.Pos {
			found.what = fmt.Sprintf("%s:%d: %s", filepath.Base(c.position(hazard.Pos).File), c.position(hazard.Pos).Line, hazard.What)
		}
		for i, edge := range path {
			onward := hazard.Pos
			if i+1 < len(path) {
				onward = rule.Start(c.Program, path[i+1].Site)
			}
			if name := edge.To.Name(); name != "" {
				found.Chain = append(found.Chain, result.ChainLink{Func: name, Position: c.position(onward)})
			}
		}
		for _, edit := range hazard.Edits {
			// The offsets of a file that cgo rewrote are not those of the user's.
			if start := c.Fset.PositionFor(edit.Pos, false); start.Filename == found.File {
				found.Edits = append(found.Edits, result.SourceEdit{Start: start.Offset, End: start.Offset + int(edit.End-edit.Pos), Text: string(edit.NewText)})
			}
		}
		slices.SortStableFunc(found.Edits, func(a, b result.SourceEdit) int { return a.Start - b.Start })
	}
	if reach.Scenario && !slices.Contains(found.Scenarios, reach.Name) {
		found.Scenarios = append(found.Scenarios, reach.Name)
	}
	return found
}

func (c *collector) findings() (findings []Finding) {
	for _, found := range c.entries {
		found.Message = found.what + ": " + found.advice
		switch n := len(found.Sites); {
		case n == 1:
			found.Message = "leads to a line of a dependency, " + found.Message
		case n > 1:
			found.Message = fmt.Sprintf("leads to %d lines of a dependency, such as %s", n, found.Message)
		}
		findings = append(findings, found.Finding)
	}
	return findings
}
