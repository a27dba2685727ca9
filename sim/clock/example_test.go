package clock_test

import (
	"fmt"
	"time"

	"github.com/samebits/samebits/sim/clock"
)

func Example() {
	c := clock.New(60, 5)
	start := time.Now()
	for _, ms := range []time.Duration{0, 10, 40, 1040} { // a game passes time.Now() at every frame
		ticks := c.Advance(start.Add(ms * time.Millisecond))
		fmt.Printf("step %d times, draw at %.1f\n", ticks, c.Fraction())
	}
	fmt.Println(c.Dropped(), "dropped")
	// Output:
	// step 0 times, draw at 0.0
	// step 0 times, draw at 0.6
	// step 2 times, draw at 0.4
	// step 5 times, draw at 0.4
	// 55 dropped
}
