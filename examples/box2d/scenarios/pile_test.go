package scenarios

import (
	"testing"

	"github.com/samebits/samebits/sim"
)

func play(t *testing.T, s sim.Scenario) *sim.Match {
	t.Helper()
	match, err := sim.Start(s)
	for tick := 1; err == nil && tick <= s.Ticks; tick++ {
		err = match.Step(s.Inputs(tick))
	}
	if err != nil {
		t.Fatal(err)
	}
	return match
}

func withoutKicks() sim.Scenario {
	s := Scenarios()[0]
	s.Input = nil
	return s
}

// Bodies that fall through each other would agree on every target for the wrong reason.
func TestBodiesComeToRestOnTheFloorAndOnEachOther(t *testing.T) {
	p := play(t, withoutKicks()).Simulation().(*pile)
	onFloor, stacked := 0, 0
	for i, body := range p.bodies {
		at := body.GetPosition()
		if at.Y < 0.25 || at.Y > 6 || at.X < -halfWidth || at.X > halfWidth {
			t.Errorf("body %d is at %v, outside the heap", i, at)
		}
		if speed := body.GetLinearVelocity().Length(); speed > 0.5 {
			t.Errorf("body %d still moves at %.2f m/s", i, speed)
		}
		if at.Y < 0.75 {
			onFloor++
		} else {
			stacked++
		}
	}
	if onFloor < 15 || stacked < 50 {
		t.Errorf("%d bodies lie on the floor and %d on others, want at least 15 and 50", onFloor, stacked)
	}
}

func TestAMatchRepeatsAndKicksChangeIt(t *testing.T) {
	kicked, still := Scenarios()[0], withoutKicks()
	kicked.Ticks, still.Ticks = 150, 150
	first := play(t, kicked).Hash()
	if again := play(t, kicked).Hash(); again != first {
		t.Errorf("a second match ended on %v, the first on %v", again, first)
	}
	if play(t, still).Hash() == first {
		t.Error("the kicks change nothing")
	}
}
