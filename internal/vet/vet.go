package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/toolchain/gotool"
	"github.com/samebits/samebits/internal/vet/program"
	"github.com/samebits/samebits/internal/vet/rule"
)

// Options says what to vet, and for what.
type Options struct {
	Go       gotool.Go // its Dir is where the patterns apply
	Patterns []string

	// At most one of these is set. The packages then need not import samebits.
	Program bool // start from main, and judge by standard output and the exit code; findings concern any name
	Tests   bool // start from each Test function, and judge by its verdict; findings concern it by name

	Pinned          bool     // the game is built with `samebits build`
	Enable, Disable []string // names of rules
}

// Finding is what [Run] finds. It is declared in package result, so that it can be printed without linking vet.
type Finding = result.VetFinding

// ErrNoSimulation means that there was nothing to vet: no simulation, or no program or test if that was asked for.
var ErrNoSimulation = errors.New("no simulation found")

var whyNothing = map[program.Subject]string{
	program.Simulations: "name the package that has your Scenarios, or a type with the methods of sim.Simulation",
	program.Mains:       "there is no main function",
	program.Tests:       "there is no Test function",
}

// Run returns the findings in order of position. It is an error if the packages hold no simulation.
func Run(ctx context.Context, options Options) ([]Finding, error) {
	subject, err := options.subject()
	if err != nil {
		return nil, err
	}
	rules, err := options.rules()
	if err != nil {
		return nil, err
	}
	listing, err := program.List(ctx, options.Go, subject, options.Patterns)
	if err != nil {
		return nil, err
	}
	findings, err := cached(ctx, listing, rules)
	if errors.Is(err, ErrNoSimulation) {
		err = fmt.Errorf("%w in %s, so nothing was checked: %s", err, strings.Join(options.Patterns, " "), whyNothing[subject])
	}
	return withoutPerFloatClass(ctx, listing, rules, findings), err
}

// withoutPerFloatClass drops the float findings of simulations whose scenarios are in other packages
// of the module, and are all PerFloatClass. If the module can't be vetted as a whole, they stay.
func withoutPerFloatClass(ctx context.Context, listing program.Listing, rules []*rule.Rule, findings []Finding) []Finding {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r *rule.Rule) bool { return !r.Float })
	inDoubt := func(f Finding) bool {
		return f.Scenarios == nil && slices.ContainsFunc(rules, func(r *rule.Rule) bool { return r.Name == f.Rule })
	}
	if !slices.ContainsFunc(findings, inDoubt) {
		return findings
	}
	var patterns []string
	for _, listed := range listing.Packages {
		if !listed.DepOnly {
			patterns = append(patterns, cmp.Or(listed.Tested, listed.ImportPath))
		}
		if module := listed.Module.Path + "/..."; listed.Module.Main && !slices.Contains(patterns, module) {
			patterns = append(patterns, module)
		}
	}
	whole, err := program.List(ctx, listing.Go, listing.Subject, patterns)
	if err != nil || len(whole.Packages) == len(listing.Packages) {
		return findings
	}
	confirmed, err := cached(ctx, whole, rules)
	if err != nil {
		return findings
	}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		return inDoubt(f) && !slices.ContainsFunc(confirmed, func(c Finding) bool {
			return c.Rule == f.Rule && (c.Position == f.Position || c.Sites != nil && f.Sites != nil)
		})
	})
}

func (o Options) subject() (program.Subject, error) {
	switch {
	case o.Program && o.Tests:
		return 0, errors.New("a program and tests can't be vetted in one run")
	case o.Program:
		return program.Mains, nil
	case o.Tests:
		return program.Tests, nil
	}
	return program.Simulations, nil
}

func (o Options) rules() ([]*rule.Rule, error) {
	var names []string
	for _, r := range rule.All {
		names = append(names, r.Name)
	}
	for _, name := range slices.Concat(o.Enable, o.Disable) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("no rule is named %q: the rules are %s", name, strings.Join(names, ", "))
		}
	}
	rules := slices.DeleteFunc(slices.Clone(rule.All), func(r *rule.Rule) bool {
		return r.OptIn && !slices.Contains(o.Enable, r.Name) || r.Pinned && o.Pinned ||
			r.Match && (o.Program || o.Tests) || slices.Contains(o.Disable, r.Name)
	})
	if len(rules) == 0 {
		return nil, errors.New("every rule is disabled, so nothing would be checked")
	}
	return rules, nil
}

func analyse(ctx context.Context, listing program.Listing, rules []*rule.Rule) ([]Finding, error) {
	p, err := program.Load(ctx, listing)
	if err != nil {
		return nil, err
	}
	reaches := p.Reaches()
	if len(reaches) == 0 {
		return nil, ErrNoSimulation
	}
	var sites []rule.Site
	if slices.Contains(rules, rule.Fusion) {
		portable := slices.DeleteFunc(slices.Clone(reaches), func(r *program.Reach) bool { return r.PerFloatClass })
		if sites, err = rule.ListFused(ctx, portable); err != nil {
			return nil, err
		}
	}
	found := newCollector(p)
	for _, reach := range reaches {
		for _, r := range rules {
			switch {
			case ctx.Err() != nil:
				return nil, ctx.Err()
			case r.Float && reach.PerFloatClass:
			case r == rule.Fusion:
				found.add(reach, r, rule.Fused(reach, sites))
			default:
				found.add(reach, r, r.Find(reach))
			}
		}
	}
	findings := found.findings()
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Or(a.Compare(b.Position), cmp.Compare(a.Rule, b.Rule)) })
	return findings, nil
}
