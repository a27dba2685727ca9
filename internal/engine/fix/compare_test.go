package fix

import (
	"testing"

	"github.com/samebits/samebits/internal/dev/fleettest"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/sim"
)

// A wreck is a ship that panics at a tick.
type wreck struct {
	ship
	at int
}

func (w *wreck) Step(tick int, _ []sim.Input) {
	if tick == w.at {
		panic("sunk")
	}
}

func wreckWorker(t *testing.T, w wreck) *client.Worker {
	t.Helper()
	builder := fleettest.Fake(t, func(string) []sim.Scenario {
		return []sim.Scenario{{Name: "voyage", Ticks: 20, New: func(uint64) sim.Simulation {
			fresh := w
			fresh.Step(0, nil)
			return &fresh
		}}}
	})
	worker, err := builder.Worker(t.Context(), builder.Machine.Host())
	if err != nil {
		t.Fatal(err)
	}
	return worker
}

func TestOldAndNewCodeAreComparedUntilEitherCrashes(t *testing.T) {
	const never = -1
	for name, c := range map[string]struct {
		old, rewritten wreck
		want           result.Drift
	}{
		"neither":           {wreck{at: never}, wreck{at: never}, result.Drift{Outcome: result.SameBits, Through: 20}},
		"both at the start": {wreck{at: 0}, wreck{at: 0}, result.Drift{Outcome: result.NotCompared, Through: -1}},
		"both later":        {wreck{at: 10}, wreck{at: 10}, result.Drift{Outcome: result.SameBits, Through: 9}},
		"the old code":      {wreck{at: 10}, wreck{at: never}, result.Drift{Outcome: result.SameBits, Through: 9}},
		"both after drift":  {wreck{at: 10}, wreck{ship{X: 1e-14}, 10}, result.Drift{Outcome: result.Drifted, Through: 9}},
	} {
		sides := comparison{old: wreckWorker(t, c.old), rewritten: wreckWorker(t, c.rewritten)}
		got, err := sides.play(t.Context(), sides.old.Scenarios[0])
		if err != nil || got.Outcome != c.want.Outcome || got.Through != c.want.Through {
			t.Errorf("%s: got %+v and %v, want %+v", name, got, err, c.want)
		}
	}
}
