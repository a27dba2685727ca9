package entity

import (
	"runtime"
	"slices"
	"sync"
)

// Map calls compute for every entity, on up to workers goroutines, and appends the results to
// results in id order. With workers less than 1 it uses GOMAXPROCS.
//
// The results are the same for any number of workers, provided that compute writes to nothing
// that is shared. It may read anything, the table included, and roll with rng.ForEvent. Apply,
// add up, spawn and remove afterwards, in a plain loop over the results.
//
// If compute panics, Map panics on the caller's goroutine with the value from the lowest id.
// One worker runs on that goroutine, and so shows the whole stack.
func Map[T, R any](results []R, t *Table[T], workers int, compute func(ID, T) R) []R {
	start, n := len(results), t.Len()
	results = slices.Grow(results, n)[:start+n]
	fill := func(from, to int) {
		for i := from; i < to; i++ {
			results[start+i] = compute(t.ids[i], t.values[i])
		}
	}

	if workers < 1 {
		workers = runtime.GOMAXPROCS(0) //samebits:ignore the results are the same for any number of workers
	}
	if workers = min(workers, n); workers <= 1 {
		fill(0, n)
		return results
	}
	share := (n + workers - 1) / workers
	panics := make([]any, workers)
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			defer func() { panics[worker] = recover() }()
			fill(worker*share, min((worker+1)*share, n))
		})
	}
	running.Wait()
	for _, value := range panics {
		if value != nil {
			panic(value)
		}
	}
	return results
}
