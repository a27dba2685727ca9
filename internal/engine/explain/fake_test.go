package explain

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samebits/samebits/internal/dev/fleettest"
	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/instrument/statements"
	"github.com/samebits/samebits/internal/instrument/watch"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/run/launch"
	"github.com/samebits/samebits/internal/run/target"
	"github.com/samebits/samebits/internal/source/vet"
	"github.com/samebits/samebits/internal/toolchain/chance"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/serve"
	"github.com/samebits/samebits/sim"
)

// A world is all that a fake simulation can depend on: its target, and how it was built and started, and the tick.
type world struct {
	target string
	build.Variant
	settings []result.Setting
	tick     int
}

func (w world) has(variable result.Variable, value string) bool {
	return slices.ContainsFunc(w.settings, func(s result.Setting) bool { return s.Variable == variable && strings.Contains(s.Value, value) })
}

// fuses reports whether the compiler is told to fuse at line 20, which is the second that the fake lists.
func (w world) fuses() bool {
	return slices.ContainsFunc(w.Switches.GCFlags, regexp.MustCompile("fmahash=(qy|q.*x2)").MatchString)
}

// convertsAsARM64 logs conversions at two lines, of which only line 20 matters.
func (w world) convertsAsARM64() bool {
	for _, s := range w.settings {
		if s.Variable == watch.LogVariable {
			return os.WriteFile(s.Value, []byte("10 game.go\t\tNaN\t-128\t0\n20 game.go\t\tNaN\t-128\t0\n"), 0o666) == nil
		}
	}
	return w.target == "arm64" || w.has("SAMEBITS_WATCH_LIST", "20 game.go")
}

// A fault gives the value that a simulation has from tick 7 on.
type fault func(world) float64

type game struct {
	fault
	world
	value float64
}

func (g *game) Step(tick int, _ []sim.Input) {
	g.value, g.tick = float64(tick), tick
	if tick >= 7 {
		g.value = g.fault(g.world)
	}
}

func (g *game) State(w *sim.Writer) { w.Float64("value", g.value) }

func (f fault) in(w world) []sim.Scenario {
	return []sim.Scenario{{Name: "duel", Ticks: 20, Seed: 1, New: func(uint64) sim.Simulation { return &game{fault: f, world: w} }}}
}

// A fakeRunner builds nothing: its workers are goroutines, whose simulation asks the fault what its world does to it.
type fakeRunner struct {
	fault
	log string
}

const fakeListing = `# game
./game.go:10:1 [bisect-match 0x0000000000000001]
./game.go:20:1 [bisect-match 0x0000000000000002]
./game.go:30:1 [bisect-match 0x0000000000000003]
`

const fakeLog = "order\tone\nsite\tclock\t\t0\t\t0\t\nsite\tmap-order\tgame.go\t50\tgame.go\t50\t\nsite\tpool\t\t0\t\t0\t\n" +
	"site\t" + string(chance.SortTies) + "\t\t0\t\t0\t\n"

func (r fakeRunner) Variant(_ context.Context, t target.Target, variant build.Variant) (*client.Worker, error) {
	w := client.New(launch.Plan{Target: t}, time.Minute, func(ctx context.Context, settings []result.Setting) (launch.Process, error) {
		worker := serve.Worker{Scenarios: func() []sim.Scenario { return r.in(world{target: t.Name, Variant: variant, settings: settings}) }}
		return launch.Goroutine(ctx, func(in io.Reader, out io.Writer) { _ = worker.Serve(in, out) }), nil
	})
	w.Fingerprint.Fuses, w.Diagnostics = t.Name == "arm64", []byte(fakeListing)
	return w, nil
}

func (r fakeRunner) Hooked(ctx context.Context, _ ...string) (check.Hooked, error) {
	w, _ := r.Variant(ctx, target.Target{Name: "amd64"}, build.Variant{Chance: true})
	return check.Hooked{Worker: w, Run: chance.Run{Log: r.log}}, os.WriteFile(r.log, []byte(fakeLog), 0o666)
}

func (fakeRunner) listing(context.Context, target.Target, build.Variant) ([]byte, error) {
	return []byte(fakeListing), nil
}
func (fakeRunner) packages(context.Context, target.Target) ([]build.Listed, error) { return nil, nil }
func (fakeRunner) recipe() build.Recipe                                            { return build.Recipe{} }
func (fakeRunner) statements() *statements.Index                                   { return &statements.Index{} }
func (fakeRunner) rewrite(context.Context, []string) (*result.Rewrite, error) {
	return &result.Rewrite{}, nil
}
func (fakeRunner) vet(context.Context) ([]vet.Finding, error) {
	finding := vet.Finding{Rule: "cpu-count", Scenarios: []string{"duel"}}
	finding.File, finding.Line = "game.go", 40
	return []vet.Finding{finding}, nil
}

// fakeExplainer returns one for the outcomes of a game with a fault, on a machine that runs amd64, arm64, 386 and wasm.
func fakeExplainer(t *testing.T, f fault, outcomes ...result.Outcome) *explainer {
	t.Helper()
	t.Chdir(t.TempDir()) // The fake package has no folder for its temporary files, so they go to the current one.
	builder := fleettest.Fake(t, func(name string) []sim.Scenario { return f.in(world{target: name}) })
	builder.Machine.Own["wasm"] = launch.Plan{Target: builder.Machine.Own["wasm"].Target, Runner: launch.Native}
	checker, err := check.New(t.Context(), builder, check.Options{})
	if err != nil {
		t.Fatal(err)
	}
	checked := check.Checked{Outcomes: outcomes, Report: &result.Report{}}
	return newExplainer(checker, fakeRunner{f, filepath.Join(t.TempDir(), "log")}, &build.Package{Imports: []string{"game"}}, checked)
}

// failure returns the outcome of a check that has seen a target differ at tick 7.
func failure(name result.Check, target string) result.Outcome {
	return result.Outcome{Match: protocol.Scenario{Name: "duel", Ticks: 20, Seed: 1, Players: 1}, Target: target, Check: name,
		Status: result.Fail, Reason: result.Diverged, Failure: &result.Failure{Divergence: result.At(7)}}
}

func mustExplain(t *testing.T, e *explainer) answer {
	t.Helper()
	if err := e.explainBatches(t.Context(), func([]answer) {}); err != nil {
		t.Fatal(err)
	}
	return e.answers[0]
}

// when returns a fault that changes the value in some worlds.
func when(differs func(world) bool) fault {
	return func(w world) float64 {
		if differs(w) {
			return -1
		}
		return 1
	}
}

func on(targets ...string) fault {
	return when(func(w world) bool { return slices.Contains(targets, w.target) })
}
