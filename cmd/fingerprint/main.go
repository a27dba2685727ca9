// Fingerprint prints how this machine computes with floats, and judges whether two machines can
// play a lockstep game together. Run it with --help for usage.
package main

import (
	"os"

	"github.com/samebits/samebits/internal/fingerprintcli"
)

func main() { os.Exit(fingerprintcli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
