package check

import (
	"strings"
	"testing"
	"time"

	"github.com/samebits/samebits/internal/dev/fleettest"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/fleet"
	"github.com/samebits/samebits/internal/worker/trace"
	"github.com/samebits/samebits/sim"
)

// newEmulatingProject returns one whose machine emulates arm64.
func newEmulatingProject(t *testing.T) *project {
	p := newProject(t)
	p.prepare = func(b *fleet.Builder) {
		plan := b.Machine.Own["arm64"]
		plan.Emulated = true
		b.Machine.Own["arm64"] = plan
	}
	return p
}

// leavesAt returns a game of 500 ticks that goes otherwise on some target from a tick on, and there calls then at each tick.
func leavesAt(odd string, first int, then func(tick int)) fleettest.Game {
	return func(target string) []sim.Scenario {
		return []sim.Scenario{scenarioOf(500, func(s *numbers, tick int) {
			s.Tick = int64(tick)
			if target == odd && tick >= first {
				s.Luck = 1
				then(tick)
			}
		})}
	}
}

func panicAt(at int) func(int) {
	return func(tick int) {
		if tick == at {
			panic("lost")
		}
	}
}

func TestAnEmulatorStopsSoonAfterItHasDiverged(t *testing.T) {
	p := newEmulatingProject(t)
	p.update(leavesAt("", 0, nil), on("amd64"))
	p.check(leavesAt("arm64", 7, func(tick int) {
		time.Sleep(time.Millisecond)
		if tick == 500 {
			t.Error("the match was played to its end")
		}
	}), on("arm64")).fails("reference arm64 diverged 7", "golden arm64 diverged 7")
	p.check(leavesAt("arm64", 7, panicAt(67)), on("arm64")).says("then, at tick 67: panic")
	p.check(leavesAt("arm64", 500, panicAt(0)), on("arm64")).fails("reference arm64 diverged 500", "golden arm64 diverged 500")
	p.check(leavesAt("", 0, nil), on("arm64")).fails()

	// The worker gets to this crash before it can be stopped.
	if text := p.check(leavesAt("arm64", 7, panicAt(68)), on("arm64")).text(); strings.Contains(text, "panic") {
		t.Errorf("the report depends on how far the worker got:\n%s", text)
	}
}

func TestATargetPlaysToTheEndIfTheRestIsNeeded(t *testing.T) {
	plain, late := leavesAt("", 0, nil), leavesAt("arm64", 7, panicAt(400))
	recorded, charted := on("arm64"), on("arm64")
	recorded.Record, charted.Growth = t.TempDir(), true
	p := newEmulatingProject(t)
	p.update(plain, on("amd64"))
	p.check(late, recorded).says("then, at tick 400")
	p.check(late, charted).says("then, at tick 400")
	p.check(leavesAt("386", 7, panicAt(400)), on("386")).says("then, at tick 400")
	p.check(leavesAt("amd64", 7, panicAt(0)), on("amd64,arm64")).fails("golden amd64 diverged 7", "reference arm64 diverged 7")

	ofItsOwnClass := func(target string) []sim.Scenario {
		scenarios := late(target)
		scenarios[0].PerFloatClass = true
		return scenarios
	}
	newEmulatingProject(t).check(ofItsOwnClass, on("arm64")).fails("run arm64 crashed 400")
}

func TestARunThatWasStoppedHasNoEnding(t *testing.T) {
	c, err := newEmulatingProject(t).checker(leavesAt("arm64", 7, panicAt(0)), on("386,arm64"))
	if err != nil {
		t.Fatal(err)
	}
	checked, err := c.Check(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, o := range checked.Outcomes {
		if ended := o.Ending != (trace.Digest{}); o.Check == result.Reference && ended != (o.Target == "386") {
			t.Errorf("%s has the ending %v", o.Target, o.Ending)
		}
	}
}

func TestOtherInputsAreNamedIfTheyLeadToTheDivergence(t *testing.T) {
	const hint = "Input function also gives other bytes"
	game := func(target string) []sim.Scenario {
		sc := duel("duel", 1)
		sc.Ticks = 500
		if target == "arm64" {
			sc.Input = func(uint64, int, int) sim.Input { return sim.Input{0} }
		}
		return []sim.Scenario{sc}
	}
	p := newEmulatingProject(t)
	p.check(game, on("arm64")).says(hint)
	if text := p.check(leavesAt("arm64", 7, panicAt(0)), on("arm64")).text(); strings.Contains(text, hint) {
		t.Errorf("the inputs are the same:\n%s", text)
	}
}
