//go:build !linux && !windows

package proc

import "os/exec"

// Nothing here ties a child's life to its parent's, so it stays where Ctrl-C reaches it.
func endAsGroup(*exec.Cmd) {}

// Start starts a [Command].
func Start(cmd *exec.Cmd) error { return cmd.Start() }

// StartOnOneCPU only starts the command: the count of processors is changed on Linux and Windows alone.
func StartOnOneCPU(cmd *exec.Cmd) error { return cmd.Start() }
