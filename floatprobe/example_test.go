package floatprobe_test

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/samebits/samebits/floatprobe"
)

func ExampleCompare() {
	local := floatprobe.Take()
	remote := floatprobe.Take()
	remote.Families["math.Exp"]++ // stands for a peer whose Exp gives other bits

	err := floatprobe.Compare(local, remote, floatprobe.Native)
	if mismatch, ok := errors.AsType[*floatprobe.MismatchError](err); ok {
		fmt.Println("native:", mismatch.Families, mismatch.Reasons)
	}
	fmt.Println("ieee:", floatprobe.Compare(local, remote, floatprobe.IEEE))
	// Output:
	// native: [math.Exp] [package math differs in Exp]
	// ieee: <nil>
}

func ExampleCheckThread() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	for tick := 1; tick <= 2; tick++ {
		if err := floatprobe.CheckThread(); err != nil {
			fmt.Println("leaving the match:", err)
			return
		}
		fmt.Println("stepping tick", tick)
	}
	// Output:
	// stepping tick 1
	// stepping tick 2
}
