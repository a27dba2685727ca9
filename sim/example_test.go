package sim_test

import (
	"fmt"

	"github.com/samebits/samebits/sim"
)

type race struct{ distance []int32 }

func (r *race) Step(_ int, inputs []sim.Input) {
	for player, input := range inputs {
		r.distance[player] += int32(len(input))
	}
}

func (r *race) State(w *sim.Writer) {
	for i := range w.Each("car", len(r.distance)) {
		w.Int32("distance", r.distance[i])
	}
}

var scenario = sim.Scenario{
	Name: "race", Ticks: 60, Players: 2,
	New:   func(uint64) sim.Simulation { return &race{make([]int32, 2)} },
	Input: func(_ uint64, tick, player int) sim.Input { return make(sim.Input, tick%3+player) },
}

func ExampleStart() {
	match, err := sim.Start(scenario)
	for err == nil && match.Tick() < scenario.Ticks {
		err = match.Step(scenario.Inputs(match.Tick() + 1))
	}
	fmt.Println(match.Tick(), match.Hash(), err)
	// Output: 60 5908acaed8c05ba007607b6adb9f54a7 <nil>
}

func ExampleDiff() {
	ours, _ := sim.Capture(&race{[]int32{10, 20}})
	theirs, _ := sim.Capture(&race{[]int32{10, 21}})
	for _, d := range sim.Diff(ours.Fields(), theirs.Fields()) {
		fmt.Println(d.Path, d.Want, d.Got)
	}
	// Output: car[1].distance 20 21
}
