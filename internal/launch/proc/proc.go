// Package proc starts child processes that do not outlive their context.
package proc

import (
	"context"
	"os/exec"
	"time"
)

// Command is exec.CommandContext, except that on Linux cancelling also ends the child's own children.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	// A stray grandchild may hold the pipes open.
	cmd.WaitDelay = 10 * time.Second
	endAsGroup(cmd)
	return cmd
}
