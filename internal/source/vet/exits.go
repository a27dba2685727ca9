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
	tree   []program.Edge        // all the code of dependencies that it leads to, the nearest first
	places map[*program.Body]int // the index of each body in the tree
}

// exits returns those of a root that no comment silences. The calls that are nearest to the state come first, and of
// the calls of one function only the first is kept.
func (c *collector) exits(reach *program.Reach, tree []program.Edge) (exits []exit) {
	inDependency := func(edge program.Edge) bool { return !c.own(program.Pos(edge.To.Instrs[0])) }
	var calls []program.Edge
	add := func(edge program.Edge, pos token.Pos) {
		if inDependency(edge) && !c.silenced[c.line(pos)] {
			calls = append(calls, edge)
		}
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
	influence := func(call program.Edge) program.Influence {
		if call.From == nil {
			return program.Direct
		}
		return reach.Influence(call.Site)
	}
	slices.SortStableFunc(calls, func(a, b program.Edge) int { return int(influence(b)) - int(influence(a)) })

	called := map[*program.Body]bool{}
	for _, call := range calls {
		if called[call.To] {
			continue
		}
		called[call.To] = true
		way := exit{call, reach.Walk([]*program.Body{call.To}, inDependency), map[*program.Body]int{}}
		for i, edge := range way.tree {
			way.places[edge.To] = i
		}
		exits = append(exits, way)
	}
	return exits
}

// sumUp reports the hazards in dependencies at as few of the user's calls as lead to them all.
// It is greedy: each round takes the first call that leads to the most hazards that are still unreported.
func (c *collector) sumUp(reach *program.Reach, broken *rule.Rule, hazards []rule.Hazard, tree []program.Edge) {
	if len(hazards) == 0 {
		return
	}
	exits := c.exits(reach, tree)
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
		hazards = slices.DeleteFunc(hazards, best.leadsTo)
	}
}

func (e exit) leadsTo(hazard rule.Hazard) bool {
	_, held := e.places[hazard.Body]
	return held
}

// among returns those of some hazards that it leads to.
func (e exit) among(hazards []rule.Hazard) (held []rule.Hazard) {
	for _, hazard := range hazards {
		if e.leadsTo(hazard) {
			held = append(held, hazard)
		}
	}
	return held
}
