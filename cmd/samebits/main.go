// go tool would otherwise build this with the settings that a game keeps from an older Go, and vet needs newer ones.
//go:debug default=go1.26

// Samebits proves that a simulation gives the same bits on every platform, and says why when it
// doesn't. Run samebits --help for its commands.
package main

import (
	"os"

	"github.com/samebits/samebits/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr)) }
