package vet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/subject"
	"github.com/samebits/samebits/internal/source/vet/program"
	"github.com/samebits/samebits/internal/source/vet/rule"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

// Options says what to vet, and for what.
type Options struct {
	Go       gotool.Go // its Dir is where the patterns apply
	Patterns []string

	// At most one of these is set. The packages then need not import samebits.
	Program bool // start from main, and judge by standard output and the exit code; findings concern any name
	Tests   bool // start from each Test function, and judge by its verdict; findings concern it by name
	Library bool // start from every function, and let every value matter

	TestPattern string // with Tests, picks among them as go test -run does

	HostOnly bool // read only the files that this machine builds

	Pinned          bool     // the game is built with `samebits build`
	Enable, Disable []string // names of rules

	Exclude        []string // patterns for the packages and files whose lines are not reported
	Baseline       string   // a file of findings that are not reported
	UpdateBaseline bool     // write all findings to that file first
}

// OptionsFor returns the options that vet a subject from where it starts.
func OptionsFor(source subject.Source, pinned bool) Options {
	pkg, entry := source.Package(), source.About().Entry
	return Options{Go: pkg.Go, Patterns: []string{pkg.ImportPath}, HostOnly: true, Pinned: pinned, Program: entry == subject.Main, Tests: entry == subject.Tests}
}

// Finding is what [Run] finds. It is declared in package result, so that it can be printed without linking vet.
type Finding = result.VetFinding

// ErrNoSimulation means that there was nothing to vet: no simulation, or no program or test if that was asked for.
var ErrNoSimulation = errors.New("no simulation found")

var whyNothing = map[program.Subject]string{
	program.Simulations: "name the package that has your Scenarios, or a type with the methods of sim.Simulation, or pass --program or --test",
	program.Mains:       "there is no main function",
	program.Tests:       "there is no Test function, or none that matches",
}

// Run returns the findings in order of position. It is an error if the packages hold no simulation.
func Run(ctx context.Context, options Options) ([]Finding, error) {
	outcome, err := Check(ctx, options)
	return outcome.Findings, err
}

// Check is [Run], and also says what it left out.
func Check(ctx context.Context, options Options) (outcome result.Vet, err error) {
	subject, err := options.subject()
	if err != nil {
		return outcome, err
	}
	rules, err := options.rules()
	if err != nil {
		return outcome, err
	}
	excluded, err := options.exclusion()
	if err != nil {
		return outcome, err
	}
	var accepted baseline
	if options.Baseline != "" {
		// An update reads the file too, so that it never replaces one of another kind.
		if accepted, err = readBaseline(options.Baseline); err != nil && (!options.UpdateBaseline || !errors.Is(err, fs.ErrNotExist)) {
			return outcome, err
		}
	}
	listing, err := program.List(ctx, options.Go, subject, options.Patterns)
	if err != nil {
		return outcome, err
	}
	within := scope{hostOnly: options.HostOnly, tests: options.TestPattern}
	hits, err := cached(ctx, listing, within, rules)
	if errors.Is(err, ErrNoSimulation) {
		err = fmt.Errorf("%w in %s, so nothing was checked: %s", err, strings.Join(options.Patterns, " "), whyNothing[subject])
	}
	if err != nil {
		return outcome, err
	}
	hits, outcome.Excluded = excluded.apply(withoutPerFloatClass(ctx, listing, within, rules, hits))
	if options.Baseline != "" {
		hits, err = options.applyBaseline(accepted, hits, rules, &outcome)
	}
	outcome.Findings = merge(hits)
	return outcome, err
}

// withoutPerFloatClass drops the float hits of simulations whose scenarios are in other packages
// of the module, and are all PerFloatClass. If the module can't be vetted as a whole, they stay.
func withoutPerFloatClass(ctx context.Context, listing program.Listing, within scope, rules []*rule.Rule, hits []hit) []hit {
	rules = slices.DeleteFunc(slices.Clone(rules), func(r *rule.Rule) bool { return !r.Float })
	inDoubt := func(h hit) bool {
		return h.Scenarios == nil && slices.ContainsFunc(rules, func(r *rule.Rule) bool { return r.Name == h.Rule })
	}
	if listing.Subject != program.Simulations || !slices.ContainsFunc(hits, inDoubt) {
		return hits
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
		return hits
	}
	confirmed, err := cached(ctx, whole, within, rules)
	if err != nil {
		return hits
	}
	return slices.DeleteFunc(hits, func(h hit) bool {
		return inDoubt(h) && !slices.ContainsFunc(confirmed, func(c hit) bool { return c.Rule == h.Rule && lineOf(c.Source) == lineOf(h.Source) })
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
	case o.Library:
		return program.Libraries, nil
	}
	return program.Simulations, nil
}

func (o Options) rules() ([]*rule.Rule, error) {
	for _, name := range slices.Concat(o.Enable, o.Disable) {
		if _, err := rule.Named(name); err != nil {
			return nil, err
		}
	}
	rules := slices.Clone(rule.All)
	for i, r := range rules {
		if r.Default != nil && !slices.Contains(o.Enable, r.Name) {
			rules[i] = r.Default
		}
	}
	rules = slices.DeleteFunc(rules, func(r *rule.Rule) bool {
		return r.OptIn && !slices.Contains(o.Enable, r.Name) || r.Pinned && o.Pinned ||
			r.Match && (o.Program || o.Tests) || slices.Contains(o.Disable, r.Name)
	})
	if len(rules) == 0 {
		return nil, errors.New("every rule is disabled, so nothing would be checked")
	}
	return rules, nil
}

// hits returns what the rules find in all the builds, and the files that are in none. It uses up the builds' reaches.
func (s *survey) hits(ctx context.Context, rules []*rule.Rule) ([]hit, error) {
	var all []hit
	index := map[hitPlace]int{}
	for i, b := range s.builds {
		hits, err := b.hits(ctx, s.host.Go, rules, s.promised != nil)
		if err != nil {
			return nil, err
		}
		s.builds[i].reaches = nil // with their flow, which in a large game takes half a gigabyte
		for _, h := range hits {
			at := hitPlace{h.Rule, h.Member, lineOf(h.Position), lineOf(h.Source)}
			if _, known := index[at]; !known {
				index[at], all = len(all), append(all, h)
			}
			all[index[at]].Scenarios = appendNew(all[index[at]].Scenarios, h.Scenarios...)
		}
	}
	return append(all, s.unexamined()...), nil
}

func (b build) hits(ctx context.Context, host gotool.Go, rules []*rule.Rule, asPromised bool) (hits []hit, err error) {
	var fusions rule.Fusions
	if slices.Contains(rules, rule.Fusion) && b.mayFuse {
		portable := slices.DeleteFunc(slices.Clone(b.reaches), func(r *program.Reach) bool { return r.PerFloatClass })
		if fusions, err = rule.ListFused(ctx, host, portable); err != nil {
			return nil, err
		}
	}
	found := newCollector(b.Program)
	for _, reach := range b.reaches {
		for _, r := range rules {
			switch {
			case ctx.Err() != nil:
				return nil, ctx.Err()
			case r.Float && reach.PerFloatClass, r == rule.Fusion && !b.mayFuse:
			case r == rule.Floats && asPromised && *reach.Profile != floatprobe.Fixed:
			case r == rule.Fusion:
				found.add(reach, r, rule.Fused(reach, fusions))
			default:
				found.add(reach, r, r.Find(reach))
			}
		}
	}
	return found.hits, nil
}
