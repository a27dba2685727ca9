// Samebits proves that a simulation gives the same bits on every platform, and says why when it
// doesn't. Run samebits --help for its commands.
package main

import (
	"os"

	"github.com/samebits/samebits/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
