// Package worker is the entry point of the program that samebits builds around a package's scenarios
// for each target. A game has no use for it: it is public because the generated main package lives in
// the game's module and has to import it.
package worker

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/samebits/samebits/internal/worker/serve"
	_ "github.com/samebits/samebits/internal/worker/serve/zone" // makes TZ work on every system
	"github.com/samebits/samebits/sim"
)

// Main serves on the standard streams, which it takes away from the simulation.
func Main(scenarios func() []sim.Scenario) {
	in, out := os.Stdin, os.Stdout
	os.Stdin, os.Stdout = nil, os.Stderr
	// Endless recursion should fail before it has taken a gigabyte in each of a dozen workers.
	debug.SetMaxStack(256 << 20)
	if err := (serve.Worker{Scenarios: scenarios}).Serve(in, out); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}
