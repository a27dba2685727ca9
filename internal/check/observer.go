package check

import (
	"context"

	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/worker/client"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim"
)

// observe checks that a run whose State is called only at the end ends in the given state.
func observe(ctx context.Context, w *client.Worker, sc protocol.Scenario, final sim.Hash) (result.Result, error) {
	r := newResult(sc, w.Name, result.Observer)
	unobserved, err := w.Play(ctx, protocol.Start{Scenario: sc, Mode: protocol.Unobserved}, sc.Ticks)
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
	r.Divergence = result.At(sc.Ticks)
	r = r.Failed(result.Diverged, "")
	for agrees, differs := 0, sc.Ticks+1; agrees+1 < differs; {
		tick := (agrees + differs) / 2
		want, err := w.StateAt(ctx, protocol.Start{Scenario: sc, Mode: protocol.Reviewed}, tick)
		if err != nil {
			return crashed(r, err)
		}
		got, err := w.StateAt(ctx, protocol.Start{Scenario: sc, Mode: protocol.Unobserved}, tick)
		if err != nil {
			return crashed(r, err)
		}
		if want.Hash == got.Hash {
			agrees = tick
		} else {
			differs, r = tick, diverged(r, tick, want, got)
		}
	}
	return r, nil
}
