package scenarios_test

import (
	"fmt"
	"log"
	"slices"

	"github.com/samebits/samebits/scenarios"
	"github.com/samebits/samebits/sim"
)

// Playing a canonical scenario inside a game's own binary, on a device that samebits can't reach,
// gives a hash to hold against the digest in goldens/skirmish.golden.
func ExampleScenarios() {
	all := scenarios.Scenarios()
	skirmish := all[slices.IndexFunc(all, func(s sim.Scenario) bool { return s.Name == "skirmish" })]
	match, err := sim.Start(skirmish)
	for err == nil && match.Tick() < skirmish.Ticks {
		err = match.Step(skirmish.Inputs(match.Tick() + 1))
	}
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(match.Hash())
	// Output: cf5a08957604b01f3af4a81f1651a56d
}
