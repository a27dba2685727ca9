package worker_test

import (
	"encoding/json"
	"fmt"
	"log"
	"strings"

	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/sim"
)

type counter struct{ ticks int }

func (c *counter) Step(int, []sim.Input) { c.ticks++ }

func (c *counter) State(w *sim.Writer) { w.Int("ticks", c.ticks) }

// The first thing that samebits asks of a worker is what it holds.
func ExampleServe() {
	scenarios := func() []sim.Scenario {
		return []sim.Scenario{{Name: "count", Ticks: 60, New: func(uint64) sim.Simulation { return new(counter) }}}
	}
	var out strings.Builder
	if err := worker.Serve(scenarios, strings.NewReader(`{"describe": true}`), &out); err != nil {
		log.Fatal(err)
	}
	_, line, _ := strings.Cut(out.String(), worker.Marker)
	var reply worker.Reply
	if err := json.Unmarshal([]byte(line), &reply); err != nil {
		log.Fatal(err)
	}
	for _, s := range reply.Description.Scenarios {
		fmt.Println(s.Name, s.Ticks)
	}
	// Output: count 60
}
