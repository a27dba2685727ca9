package vet

import (
	"go/token"
	"slices"

	"github.com/samebits/samebits/internal/source/vet/program"
	"github.com/samebits/samebits/internal/source/vet/rule"
)

// An exit is a call from the user's code into a dependency, or a root that starts in one.
type exit struct {
	program.Edge
	*beyond
}

// A beyond is all the code of dependencies that an exit leads to.
type beyond struct {
	tree   []program.Edge
	places map[*program.Body]int // in the tree, which has the nearest first
}

// exits returns those of a root that no comment silences. The calls that are nearest to the state come first.
func (c *collector) exits(reach *program.Reach, tree []program.Edge) (exits []exit) {
	inDependency := func(edge program.Edge) bool { return !c.own(program.Pos(edge.To.Instrs[0])) }
	walked := map[*program.Body]*beyond{}
	add := func(edge program.Edge, pos token.Pos) {
		if !inDependency(edge) || c.silenced[c.line(pos)] {
			return
		}
		if walked[edge.To] == nil {
			walked[edge.To] = &beyond{reach.Walk([]*program.Body{edge.To}, inDependency), map[*program.Body]int{}}
			for i, further := range walked[edge.To].tree {
				walked[edge.To].places[further.To] = i
			}
		}
		exits = append(exits, exit{edge, walked[edge.To]})
	}
	for _, into := range tree {
		if into.From == nil {
			add(into, reach.Pos)
		}
		for _, edge := range reach.Edges(into.To) {
			if pos := program.Pos(edge.Site); c.own(pos) {
				add(edge, pos)
			}
		}
	}
	influence := func(way exit) program.Influence {
		if way.From == nil {
			return program.Direct
		}
		return reach.Influence(way.Site)
	}
	slices.SortStableFunc(exits, func(a, b exit) int { return int(influence(b)) - int(influence(a)) })
	return exits
}

// sumUp reports the hazards in dependencies at as few of the user's calls as lead to them all.
// It is greedy: each round takes the first call that leads to the most hazards that are still unreported.
func (c *collector) sumUp(reach *program.Reach, broken *rule.Rule, hazards []rule.Hazard, tree []program.Edge) {
	if len(hazards) == 0 {
		return
	}
	// Of the calls that lead to the same code, only the first can be taken.
	seen := map[*beyond]bool{}
	exits := slices.DeleteFunc(c.exits(reach, tree), func(way exit) bool {
		repeated := seen[way.beyond]
		seen[way.beyond] = true
		return repeated
	})
	for {
		var best exit
		var covered []rule.Hazard
		for _, way := range exits {
			if held := way.among(hazards); len(held) > len(covered) {
				best, covered = way, held
			}
		}
		if covered == nil {
			return
		}
		pos, path := reach.Pos, []program.Edge{best.Edge}
		if best.From != nil {
			pos, path = rule.Start(c.Program, best.Site), append(pathTo(tree, best.From), best.Edge)
		}
		slices.SortStableFunc(covered, func(a, b rule.Hazard) int { return best.places[a.Body] - best.places[b.Body] })
		for _, hazard := range covered {
			c.record(reach, broken, pos, hazard, slices.Concat(path, pathTo(best.tree, hazard.Body)[1:]))
		}
		hazards = slices.DeleteFunc(hazards, best.holds)
	}
}

func (b *beyond) holds(hazard rule.Hazard) bool {
	_, held := b.places[hazard.Body]
	return held
}

// among returns those of some hazards that it holds.
func (b *beyond) among(hazards []rule.Hazard) (held []rule.Hazard) {
	for _, hazard := range hazards {
		if b.holds(hazard) {
			held = append(held, hazard)
		}
	}
	return held
}
