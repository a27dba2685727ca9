package vet

import (
	"context"
	"go/ast"
	"maps"
	"slices"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/source/vet/program"
	"github.com/samebits/samebits/internal/source/vet/rewrite"
	"github.com/samebits/samebits/internal/source/vet/rule"
)

// rulesOf returns the rules that code must keep to under a profile other than the native one.
func rulesOf(profile floatprobe.Profile) []*rule.Rule {
	return slices.DeleteFunc(slices.Clone(rule.All), func(r *rule.Rule) bool {
		return !r.Float && r != rule.FloatAssembly || r == rule.Floats && profile != floatprobe.Fixed
	})
}

// Unportable returns what keeps the code from the ieee profile. It holds PerFloatClass scenarios to that too.
func Unportable(ctx context.Context, options Options) (result.Vet, error) {
	excluded, err := options.exclusion()
	if err != nil {
		return result.Vet{}, err
	}
	s, err := options.survey(ctx, scope{restores: true})
	if err != nil {
		return result.Vet{}, err
	}
	for _, b := range s.builds {
		for _, reach := range b.reaches {
			reach.PerFloatClass = false
		}
	}
	hits, err := s.hits(ctx, rulesOf(floatprobe.IEEE))
	hits, _ = excluded.apply(hits)
	return findingsOf(hits), err
}

// Broken returns what breaks the profiles that some scenarios promise, which are given by their names. Each finding
// names the scenarios that it concerns, but for a file that was not examined.
func Broken(ctx context.Context, options Options, promised map[string]floatprobe.Profile) (result.Vet, error) {
	listing, err := program.List(ctx, options.Go, program.Simulations, options.Patterns)
	if err != nil {
		return result.Vet{}, err
	}
	hits, err := cached(ctx, listing, scope{restores: true, promised: promised}, rulesOf(floatprobe.Fixed))
	return findingsOf(hits), err
}

func findingsOf(hits []hit) result.Vet {
	return result.Vet{Findings: merge(slices.DeleteFunc(hits, func(h hit) bool { return h.Rule == ignoreRule }))}
}

// promising returns the code of each scenario that has promised a profile, under that scenario's name and profile.
func (b build) promising(promised map[string]floatprobe.Profile) (reaches []*program.Reach) {
	for _, name := range slices.Sorted(maps.Keys(promised)) {
		profile := promised[name]
		// A name may be computed, or given to a copy of another scenario. Then all the code counts that it may be.
		candidates := b.where(func(r *program.Reach) bool { return r.Scenario && r.Name == name })
		mayBeIt := func(r *program.Reach) bool { return r.Scenario && (r.Profile == nil || *r.Profile == profile) }
		if candidates == nil {
			candidates = b.where(mayBeIt)
		} else {
			candidates = append(candidates, b.where(func(r *program.Reach) bool { return r.InheritsName && mayBeIt(r) })...)
		}
		if candidates == nil {
			candidates = b.reaches
		}
		for _, candidate := range candidates {
			reach := *candidate
			reach.Scenario, reach.Name, reach.Profile, reach.PerFloatClass = true, name, &profile, false
			reaches = append(reaches, &reach)
		}
	}
	return reaches
}

func (b build) where(wanted func(*program.Reach) bool) (reaches []*program.Reach) {
	for _, reach := range b.reaches {
		if wanted(reach) {
			reaches = append(reaches, reach)
		}
	}
	return reaches
}

// promises returns the profile that the code keeps to once it is rewritten, and the changes that give it to each
// scenario that has none. There are none if the code calls assembly, which no rewrite cures.
func (s *survey) promises() (profile floatprobe.Profile, needs []need) {
	if s.host.Subject != program.Simulations {
		return floatprobe.Native, nil
	}
	if len(s.linesBreaking(rule.FloatAssembly)) > 0 || s.reachesC() {
		return floatprobe.Native, nil
	}
	profile = floatprobe.Fixed
	if len(s.linesBreaking(rule.Floats)) > 0 {
		profile = floatprobe.IEEE
	}
	known := map[ast.Node]bool{}
	for _, b := range s.builds {
		for _, change := range rewrite.Promises(b.Program, profile) {
			at := positionOf(b.Origin(change.Node.Pos()))
			if s.edits(b.PackageAt(change.Node.Pos()).Listed) && !s.isGenerated(at.File) && !known[change.Node] {
				known[change.Node] = true
				needs = append(needs, need{Need: rewrite.Need{Pos: change.Node.Pos(), Change: change}, in: b.Program, at: at})
			}
		}
	}
	return profile, needs
}

// linesBreaking returns the lines that a rule finds in any build. A silenced line counts, since it runs all the same.
func (s *survey) linesBreaking(broken *rule.Rule) (hits []hit) {
	for _, b := range s.builds {
		found := newCollector(b.Program)
		found.silenced = nil
		for _, reach := range b.reaches {
			found.add(reach, broken, broken.Find(reach))
		}
		hits = append(hits, slices.DeleteFunc(found.hits, func(h hit) bool { return h.Rule != broken.Name })...)
	}
	return hits
}

// reachesC reports whether a simulation runs code of a package that uses cgo. What its C computes is not known.
func (s *survey) reachesC() bool {
	for _, b := range s.builds {
		for _, reach := range b.reaches {
			for _, body := range reach.Bodies {
				if pkg := b.PackageAt(body.Func.Pos()); pkg != nil && len(pkg.CgoFiles) > 0 {
					return true
				}
			}
		}
	}
	return false
}
