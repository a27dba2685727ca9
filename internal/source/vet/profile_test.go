package vet_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/dev/testmodule"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/source/vet"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

const twoGames = `package games

import "github.com/samebits/samebits/sim"

type count struct{ N int }

func (c *count) State(w *sim.Writer)   { w.Value("", c) }
func (c *count) Step(int, []sim.Input) { c.N++ }
func Count(uint64) sim.Simulation      { return new(count) }

type drift struct{ X float64 }

func (d *drift) State(w *sim.Writer)   { w.Value("", d) }
func (d *drift) Step(int, []sim.Input) { d.X += 0.1 }
func Drift(uint64) sim.Simulation      { return new(drift) }

func DriftWith(uint64, []byte) (sim.Simulation, error) { return new(drift), nil }
`

// scenariosWith returns the options for a package of some declarations, which may use twoGames.
func scenariosWith(t *testing.T, declarations string) vet.Options {
	t.Helper()
	source := "package scenarios\n\n"
	const library = "github.com/samebits/samebits/"
	for _, path := range []string{"math", "strconv", "example.com/game/games", library + "floatprobe", library + "ieee", library + "sim", library + "sim/replay", library + "sim/rng"} {
		if strings.Contains(declarations, filepath.Base(path)+".") {
			source += `import "` + path + "\"\n"
		}
	}
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "games"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"games/games.go": twoGames, "scenarios.go": source + "\n" + declarations + "\n"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := testmodule.Init(dir, "example.com/game"); err != nil {
		t.Fatal(err)
	}
	return vet.Options{Go: gotool.Go{Dir: dir}, Patterns: []string{"."}}
}

func TestAPromiseIsHeldAgainstTheScenariosOwnCode(t *testing.T) {
	t.Parallel()
	const counting = `sim.Scenario{Name: "count", New: games.Count, Profile: floatprobe.Fixed}`
	for name, c := range map[string]struct {
		body   string // of Scenarios, which has a scenario "it" that promises the fixed profile
		broken bool
	}{
		"NewWith": {`return []sim.Scenario{{Name: "it", NewWith: games.DriftWith, Profile: floatprobe.Fixed}}`, true},
		"a variable that is used again": {`sc := sim.Scenario{Name: "it", New: games.Drift, Profile: floatprobe.Fixed}
			all = append(all, sc); sc.Name = "count"; sc.New = games.Count; return append(all, sc)`, true},
		"the second use of a variable": {`sc := sim.Scenario{Name: "drift", New: games.Drift}
			all = append(all, sc); sc.Name = "it"; sc.New = games.Count; sc.Profile = floatprobe.Fixed; return append(all, sc)`, false},
		"a copy with a computed name": {`all = []sim.Scenario{` + counting + `}
			sc := all[0]; sc.Name, sc.New = it, games.Drift; return append(all, sc)`, true},
		"a constructor that is replaced": {`all = []sim.Scenario{{Name: "it", New: games.Count, Profile: floatprobe.Fixed}}
			for i := range all { all[i].New = games.Drift }; return all`, true},
		"a computed name beside floats": {`return []sim.Scenario{{Name: it, New: games.Count, Profile: floatprobe.Fixed}, {Name: it + "2", New: games.Drift}}`, false},
		"a helper's scenarios": {`a, b := named("it"), named("drift"); a.New, a.Profile = games.Count, floatprobe.Fixed
			b.New = games.Drift; return []sim.Scenario{a, b}`, false},
		"a replay": {`sc, _ := replay.Scenario("it", sim.Scenario{Name: "drift", New: games.Drift, Profile: floatprobe.Fixed}, nil)
			return []sim.Scenario{sc, ` + counting + `}`, true},
		"a replay beside floats": {`sc, _ := replay.Scenario("it", ` + counting + `, nil)
			return []sim.Scenario{sc, {Name: "drift", New: games.Drift}}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := scenariosWith(t, `var it = "it"
				func named(name string) sim.Scenario { return sim.Scenario{Name: name} }
				func Scenarios() (all []sim.Scenario) {`+c.body+`}`)
			found, err := vet.Broken(t.Context(), options, map[string]floatprobe.Profile{"it": floatprobe.Fixed})
			if err != nil {
				t.Fatal(err)
			}
			if broken := slices.ContainsFunc(found.Findings, func(f result.VetFinding) bool { return f.Concerns("it") }); broken != c.broken {
				t.Errorf("broken is %t, want %t: %v", broken, c.broken, found.Findings)
			}
		})
	}
}

func TestRewriteGivesNoProfileInAnExcludedFile(t *testing.T) {
	t.Parallel()
	options := scenariosWith(t, `var Count = sim.Scenario{Name: "count", New: games.Count}`)
	options.Exclude = []string{"scenarios.go"}
	plan, err := vet.Rewrite(t.Context(), options, nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(plan.Files) > 0 || plan.Promises > 0 {
		t.Errorf("it changes %d files and makes %d promises, want none", len(plan.Files), plan.Promises)
	}
}

func TestRewriteCountsExcludedAssembly(t *testing.T) {
	t.Parallel()
	options := scenariosWith(t, `type game struct{ X float64 }
		func (g *game) State(w *sim.Writer)   { w.Value("", g) }
		func (g *game) Step(int, []sim.Input) { g.X = games.Root(g.X) }`)
	testmodule.WriteFile(t, options.Go.Dir, "games/root.go", "package games\nfunc root(float64) float64\nfunc Root(x float64) float64 { return root(x) }\n")
	testmodule.WriteFile(t, options.Go.Dir, "games/root.s", "TEXT ·root(SB), 4, $0-16\n\tRET\n")
	options.Exclude = []string{"./games"}
	plan, err := vet.Rewrite(t.Context(), options, nil)
	if err != nil {
		t.Fatal(err)
	}
	if plan.Excluded == 0 {
		t.Error("nothing counts as excluded, so fix would say that all the code is free of assembly")
	}
}

func TestRewritePromisesOnlyWhatTheCodeKeeps(t *testing.T) {
	t.Parallel()
	stepping := func(statement string) string {
		return `type game struct { X float64; N int32 }
			func (g *game) State(w *sim.Writer) { w.Value("", g) }
			func (g *game) Step(int, []sim.Input) {
				` + statement + `
			}
			var Game = sim.Scenario{Name: "it", New: func(uint64) sim.Simulation { return new(game) }}`
	}
	const counting = `var Count = sim.Scenario{Name: "count", New: games.Count, Profile: floatprobe.Fixed}` + "\n"
	for name, c := range map[string]struct {
		source string
		want   floatprobe.Profile
	}{
		"integers":                   {stepping("g.N++"), floatprobe.Fixed},
		"a mended conversion":        {stepping("g.N = ieee.Convert[int32](g.X)"), floatprobe.Fixed},
		"a silenced sum":             {stepping("g.X += 0.1 //samebits:ignore a reason"), floatprobe.IEEE},
		"a silenced call of math":    {stepping("g.X = math.Sin(g.X) //samebits:ignore a reason"), floatprobe.Native},
		"a generator that rounds":    {stepping("g.X = new(rng.DotNet).NextDouble()"), floatprobe.IEEE},
		"a parsed float":             {stepping(`g.X, _ = strconv.ParseFloat("0.1", 64)`), floatprobe.IEEE},
		"a profile that is assigned": {stepping("g.N++") + "; func init() { Game.Profile = floatprobe.IEEE }", floatprobe.Native},
		"a caller's simulation":      {counting + `func Of(create func(uint64) sim.Simulation) sim.Scenario { return sim.Scenario{Name: "it", New: create} }`, floatprobe.Native},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			plan, err := vet.Rewrite(t.Context(), scenariosWith(t, c.source), nil)
			if err != nil {
				t.Fatal(err)
			}
			if plan.Promises == 0 {
				plan.Profile = floatprobe.Native
			}
			if plan.Profile != c.want {
				t.Errorf("it promises %v, want %v", plan.Profile, c.want)
			}
		})
	}
}
