package explain

import (
	"context"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/instrument/watch"
	"github.com/samebits/samebits/internal/record/evidence"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/toolchain/bisect"
	"github.com/samebits/samebits/internal/worker/trace"
)

func TestTheExperimentsFindTheCause(t *testing.T) {
	var calls atomic.Int64
	for _, c := range []struct {
		name            string
		outcome         result.Outcome
		fault           fault
		finding, source string
	}{
		{"fusion", failure(result.Reference, "arm64"), when(func(w world) bool {
			return w.target == "arm64" && (w.fuses() || w.Switches.GCFlags == nil && !w.Switches.NoFusion)
		}), "fusion: a fused multiply-add at game.go:20 (one of 3 fused lines)", "game.go:20"},
		{"conversion", failure(result.Reference, "arm64"), when(world.convertsAsARM64),
			"float-to-int: a float is converted to an integer that can't hold it, at game.go:20", "game.go:20"},
		{"NaN", failure(result.Reference, "arm64"), func(w world) float64 { return math.Copysign(math.NaN(), on("arm64")(w)) }, "nan-bits: value is NaN", ""},
		{"word size", failure(result.Reference, "386"), on("386"), "word-size: the 32-bit targets differ", ""},
		{"a conversion that only hides the cause", failure(result.Reference, "386"), when(func(w world) bool { return w.Switches.Watch && w.convertsAsARM64() || w.target == "386" }),
			"word-size: the 32-bit targets differ", ""},
		{"word size is not the only split", failure(result.Reference, "386"), on("386", "wasm"), "unknown: no experiment accounts for it", ""},
		{"threads", failure(result.Reference, "wasm"), when(func(w world) bool { return w.target == "wasm" || w.has(result.Processors, "1") }),
			"environment: the result depends on how the machine is set up", "game.go:40"},
		{"chance on a target", failure(result.Reference, "arm64"), func(world) float64 { return float64(calls.Add(1)) }, "unrepeatable: the result depends on something besides", ""},
		{"a failure that is gone", failure(result.Reference, "arm64"), on(), "unrepeatable", ""},
		{"the clock", failure(result.Rerun, "amd64"), when(func(w world) bool { return w.has("SAMEBITS_TURN", "clock") }), "unrepeatable: the result depends on the clock", ""},
		{"a change that does not repeat", failure(result.Rerun, "amd64"), func(w world) float64 {
			if w.has("SAMEBITS_TURN", "clock") {
				return float64(calls.Add(1))
			}
			return 0
		}, "unrepeatable: the result depends on something besides", ""},
		{"addresses that can't be held", failure(result.Rerun, "amd64"), when(func(w world) bool { return w.has("SAMEBITS_TURN", "clock") || w.has("SAMEBITS_BALLAST", "") }),
			"unrepeatable: the result depends on something besides", ""},
		{"two loops that cancel out", failure(result.MapOrder, "amd64"), when(func(w world) bool { return w.has("SAMEBITS_TURN", "alternate") }),
			"unrepeatable: the result depends on the order of a loop over a map", "game.go:50"},
		{"a pool", failure(result.SecondMatch, "amd64"), when(func(w world) bool { return w.has("SAMEBITS_TURN", "pool") }), "unrepeatable: the result depends on whether a sync.Pool", ""},
		{"a source that no line uses", failure(result.Rerun, "amd64"), when(func(w world) bool { return w.has("SAMEBITS_TURN", "select") }),
			"unrepeatable: the result depends on something besides", ""},
		{"no pool", failure(result.SecondMatch, "amd64"), on(), "process-state: something outside the simulation", ""},
	} {
		got := mustExplain(t, fakeExplainer(t, c.fault, c.outcome))
		if !strings.HasPrefix(got.Finding, c.finding) || got.Source != c.source {
			t.Errorf("%s: got %q at %q, after\n%s", c.name, got.Finding, got.Source, strings.Join(got.Experiments, "\n"))
		}
	}
}

func TestANewCauseNeedsOnlyItsRowAndRunsAtItsStage(t *testing.T) {
	e := fakeExplainer(t, on("arm64"), failure(result.Reference, "arm64"))
	e.causes = append(slices.Clone(causes), cause{name: "toy", finding: "it is a toy", advice: "grow up",
		experiments: []experiment{{inference, func(_ context.Context, c *comparison) error {
			c.tried("a toy: %s differs", c.differences[0].Path)
			c.blame("toy")
			return nil
		}}}})
	got := mustExplain(t, e)
	want := []string{"both again", "converting floats", "fusion off outside", "fusion off everywhere", "fusion and math's", "amd64 in other rounding modes", "which targets agree", "a toy: value differs"}
	if got.Finding != "toy: it is a toy" || got.Fix != "grow up" || !slices.EqualFunc(got.Experiments, want, strings.HasPrefix) {
		t.Errorf("got %+v", got.Diagnosis)
	}
}

func TestEachCheckNamesACauseWithAFindingAndAdvice(t *testing.T) {
	e := &explainer{causes: causes}
	for _, proof := range check.All().Checks {
		if proof.Name == "profile" { // It compares no runs, and its failure lists the lines already.
			continue
		}
		for _, crash := range []*trace.Crash{nil, {}} {
			q := e.newInquiry(result.Outcome{Failure: &result.Failure{Crash: crash}})
			q.blame(proof.CauseOf(&q.failure))
			if c := e.cause(q.Cause); c.finding == "" || q.Fix == "" {
				t.Errorf("%s: got %+v", proof.Name, q.Diagnosis)
			}
		}
	}
}

func TestAnExperimentThatIsCutShortNamesNoCause(t *testing.T) {
	e := fakeExplainer(t, on(), failure(result.Reference, "arm64"))
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	failed, _ := e.explain(ctx, e.answers[0].Outcome, func(context.Context, *inquiry) error { return io.EOF })
	interrupted, err := e.explain(ctx, e.answers[0].Outcome, func(_ context.Context, q *inquiry) error {
		q.tried("one")
		interrupt()
		q.blame(result.CauseFusion)
		q.tried("two")
		return nil
	})
	if failed.Cause != result.CauseUnknown || err == nil || interrupted.Cause != "" || !slices.Equal(interrupted.Experiments, []string{"one", "the next experiment was interrupted"}) {
		t.Errorf("got %+v, and then %+v, %v", failed.Diagnosis, interrupted.Diagnosis, err)
	}
}

func TestTargetsWithTheSameRunShareOneInquiry(t *testing.T) {
	first, second := failure(result.Reference, "arm64"), failure(result.Reference, "wasm")
	first.Ending.Types, second.Ending.Types, second.Failure.Command = 1, 1, "its own"
	e := fakeExplainer(t, func(w world) float64 { return math.Copysign(math.NaN(), on("amd64")(w)) }, first, second)
	mustExplain(t, e)
	if got := e.answers[1]; got.Target != "wasm" || got.Failure.Command != "its own" || !strings.HasPrefix(got.Experiments[len(got.Experiments)-1], "all this for arm64 alone") {
		t.Errorf("got %+v", got)
	}
}

func TestARunThatWasStoppedIsComparedAsFarAsItGoesAndPlayedOnWhenNeeded(t *testing.T) {
	e := fakeExplainer(t, on("arm64"))
	stoppedAt := func(name string, tick int) *answer {
		o := failure(result.Reference, name)
		s, _ := e.named(name)
		played, _ := e.newInquiry(o).play(t.Context(), s, e.asChecked(), tick)
		o.Failure.Runs = &[2]result.SideRun{1: {Target: name, Trace: played}}
		return &answer{Outcome: o}
	}
	short := stoppedAt("arm64", 10)
	if !sameRun(short, stoppedAt("arm64", 20)) || sameRun(short, stoppedAt("386", 20)) {
		t.Error("only the runs of arm64 have the same bits")
	}
	arm64, _ := e.named("arm64")
	if played, err := e.newInquiry(short.Outcome).play(t.Context(), arm64, e.asChecked(), 11); len(played.Digests) != 12 {
		t.Errorf("got %d digests for ticks 0 to 11, %v", len(played.Digests), err)
	}
}

func TestRoundingOneProductIsAdvisedOnlyIfNoOtherMattersToTheEnd(t *testing.T) {
	fusesAtLine30 := regexp.MustCompile("fmahash=(qy|q.*x3)").MatchString
	for otherMattersAt, advised := range map[int]bool{8: false, 20: false, 21: true} {
		got := mustExplain(t, fakeExplainer(t, when(func(w world) bool {
			otherFuses := w.tick >= otherMattersAt && slices.ContainsFunc(w.Switches.GCFlags, fusesAtLine30)
			return w.target == "arm64" && (w.fuses() || otherFuses || w.Switches.GCFlags == nil && !w.Switches.NoFusion)
		}), failure(result.Reference, "arm64")))
		if got.Source != "game.go:20" || strings.Contains(got.Fix, "round this product") != advised {
			t.Errorf("with another line that matters at tick %d: got %+v", otherMattersAt, got.Diagnosis)
		}
	}
}

func TestAStandInGivesANewOutcomeAndLeavesTheOldOne(t *testing.T) {
	e, given := fakeExplainer(t, on("386")), failure(result.Reference, "elsewhere")
	theirs, _ := e.named("386")
	played, _ := e.newInquiry(given).play(t.Context(), theirs, e.asChecked(), 20)
	e.report.Targets = []result.Target{{Name: "amd64"}, {Name: "386"}}
	file := evidence.OfRun(given.Match, played)
	got, err := e.explain(t.Context(), given, func(ctx context.Context, q *inquiry) error {
		return playedFile{q, file}.findCause(ctx, []replayed{{side: e.host(), parted: 7}})
	})
	if err != nil || got.Target != "386" || got.Cause != result.CauseWordSize || len(got.Failure.Fields) != 1 || given.Failure.Fields != nil {
		t.Errorf("got %+v from %+v, %v", got, given.Failure, err)
	}
}

func TestTheGuessMatchesSumsWithTheLinesThatTheyAreInlinedAt(t *testing.T) {
	at := func(lines ...int) (stack []bisect.Position) {
		for _, line := range lines {
			stack = append(stack, bisect.Position{File: "game.go", Line: line})
		}
		return stack
	}
	lines := []bisect.Line{{Stack: at(10, 5)}, {Stack: at(20, 5)}, {Stack: at(30)}, {Stack: at(40)}}
	got := linesOf([]watch.Sum{{Stack: at(1, 40)}, {Stack: at(1, 20, 5)}, {Stack: at(2, 40)}}, lines)
	if !slices.EqualFunc(got, []bisect.Line{lines[3], lines[1]}, bisect.Line.Is) {
		t.Errorf("got %v", got)
	}
}

func TestTheFirstGuessLeavesOutWhatOnlyDependenciesImport(t *testing.T) {
	pkg, err := build.Find(t.Context(), build.Place{Scratch: t.TempDir()}, "../../run/launch/wasmhost")
	if err != nil {
		t.Fatal(err)
	}
	const engine, inside = "github.com/tetratelabs/wazero", "github.com/tetratelabs/wazero/internal/wasm"
	near := (&explainer{pkg: pkg}).nearPackages()
	if !slices.Contains(near, engine) || slices.Contains(near, inside) || !slices.Contains(pkg.OwnImports(), inside) {
		t.Errorf("got %v", near)
	}
}

func TestOnlyTheSameValuesAtOtherIndexesCountAsReordered(t *testing.T) {
	first := result.Field{Path: "Queue[0].ID", Want: "1", Got: "2"}
	for second, want := range map[result.Field]bool{
		{Path: "Queue[1].ID", Want: "2", Got: "1"}:    true,
		{Path: "Queue[1].ID", Want: "2", Got: "3"}:    false,
		{Path: "Queue[1].Speed", Want: "2", Got: "1"}: false,
	} {
		if got := isReordered(result.Divergence{Fields: []result.Field{first, second}}); got != want {
			t.Errorf("%+v: got %v", second, got)
		}
	}
}
