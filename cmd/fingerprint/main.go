// Fingerprint prints how this machine computes with floats, and judges whether two machines can
// play a lockstep game together. Run it with --help for usage.
package main

import (
	"os"

	"github.com/samebits/samebits/internal/cli/fingerprint"
)

func main() { os.Exit(fingerprint.Main(os.Args[1:], os.Stdout, os.Stderr)) }
