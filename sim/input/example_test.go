package input_test

import (
	"fmt"
	"log"

	"github.com/samebits/samebits/sim/input"
)

func Example() {
	const jump input.Buttons = 1
	const buy, sword = 1, 12

	// In the window's event handlers:
	var events input.Accumulator
	events.Press(jump)
	events.Release(jump)
	events.SetAxes(1000, -1)
	if err := events.Queue(buy, sword); err != nil {
		log.Fatal(err)
	}

	for range 2 {
		sent := events.Next().Encode() // once a tick

		frame, _ := input.Decode(sent) // in Step; a bad input is an idle frame
		fmt.Println(len(sent), "bytes:", frame.Buttons.Has(jump), frame.X, frame.Y, frame.Commands)
	}
	// Output:
	// 11 bytes: true 1000 -1 [{1 [12]}]
	// 5 bytes: false 1000 -1 []
}
