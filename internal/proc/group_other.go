//go:build !unix

package proc

import "os/exec"

// The Windows console already sends Ctrl-C to every process attached to it.
func endAsGroup(*exec.Cmd) {}
