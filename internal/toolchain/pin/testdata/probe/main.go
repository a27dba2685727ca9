// Probe prints the float class of its own build.
package main

import (
	"os"

	"github.com/samebits/samebits/floatprobe"
)

func main() { os.Stdout.WriteString(floatprobe.Take().Class()) }
