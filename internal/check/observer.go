package check

import (
	"context"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/internal/workers"
	"github.com/samebits/samebits/sim"
)

// observe checks that a run whose State is called only at the end ends in the given state.
func observe(ctx context.Context, w *workers.Worker, sc worker.Scenario, final sim.Hash) (result.Result, error) {
	r := newResult(sc, w, result.Observer)
	unobserved, err := w.Play(ctx, worker.Start{Scenario: sc, Mode: worker.Unobserved}, sc.Ticks)
	if err != nil {
		return crashed(r, err)
	}
	defer unobserved.Close()
	if hash, err := unobserved.StateHash(); err != nil {
		return crashed(r, err)
	} else if hash == final {
		return r, nil
	}

	// Looking ends an unobserved run, so the first bad tick takes a search.
	found := result.At(sc.Ticks)
	for agrees, differs := 0, sc.Ticks+1; agrees+1 < differs; {
		tick := (agrees + differs) / 2
		want, err := w.StateAt(ctx, worker.Start{Scenario: sc, Mode: worker.Reviewed}, tick)
		if err != nil {
			return crashed(r, err)
		}
		got, err := w.StateAt(ctx, worker.Start{Scenario: sc, Mode: worker.Unobserved}, tick)
		if err != nil {
			return crashed(r, err)
		}
		if want.Hash == got.Hash {
			agrees = tick
		} else {
			differs, found = tick, result.Compare(tick, want.Fields, got.Fields)
		}
	}
	return diverged(r, found), nil
}
