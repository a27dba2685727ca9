package worker_test

import (
	"github.com/samebits/samebits/scenarios"
	"github.com/samebits/samebits/sim/worker"
)

// This is the whole of the main function that samebits generates.
func ExampleMain() {
	worker.Main(scenarios.Scenarios)
}
