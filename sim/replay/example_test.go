package replay_test

import (
	"bytes"
	"fmt"
	"log"
	"os"

	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/replay"
)

type clicker struct{ score int }

func (c *clicker) Step(_ int, inputs []sim.Input) { c.score += len(inputs[0]) }
func (c *clicker) State(w *sim.Writer)            { w.Int("score", c.score) }

var clicks = sim.Scenario{Name: "clicks", Seed: 7, New: func(uint64) sim.Simulation { return new(clicker) }}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// A client records its match and claims a digest. The server believes only what it computes itself.
func Example() {
	match, err := sim.Start(clicks)
	check(err)
	var file bytes.Buffer
	writer, err := replay.NewWriter(&file, replay.Header{Scenario: clicks.Name, Seed: clicks.Seed, Start: match.Hash()})
	check(err)
	for range 500 {
		check(writer.Step(match, []sim.Input{{1}}))
	}
	check(writer.Close())
	final, err := match.State()
	check(err)
	claim := writer.Digest(final)

	result, err := replay.Verify(bytes.NewReader(file.Bytes()), clicks)
	check(err)
	fmt.Println(result.Header.Seed == clicks.Seed && result.Digest == claim, result.State.Fields())

	scenario, err := replay.Scenario("best-run", clicks, file.Bytes())
	check(err)
	fmt.Println(scenario.Name, scenario.Ticks)
	// Output:
	// true [{score 500}]
	// best-run 500
}

func ExampleTakeSnapshot() {
	match, err := sim.Start(clicks)
	check(err)
	check(match.Step([]sim.Input{{1}}))
	snapshot, err := replay.TakeSnapshot(clicks, match)
	check(err)
	check(snapshot.Write(os.Stdout))
	// Output:
	// {
	//   "format": "samebits snapshot",
	//   "version": 1,
	//   "scenario": "clicks",
	//   "seed": "7",
	//   "tick": 1,
	//   "hash": "1ee971025b72ae6ffdbb9f9673f52744",
	//   "stateHash": "bdc94bce2eda264dbc08dc21994df8a2",
	//   "fields": [
	//     {"path":"score","type":"int64","value":"1"}
	//   ]
	// }
}
