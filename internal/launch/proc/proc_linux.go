package proc

import (
	"errors"
	"math/rand/v2"
	"os/exec"
	"runtime"
	"syscall"

	"golang.org/x/sys/unix"
)

func endAsGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// StartOnOneCPU starts a command for which runtime.NumCPU is 1. The child takes after the thread
// that starts it.
func StartOnOneCPU(cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var all, one unix.CPUSet
	if err := unix.SchedGetaffinity(0, &all); err != nil {
		return err
	}
	var allowed []int
	for cpu := 0; len(allowed) < all.Count(); cpu++ {
		if all.IsSet(cpu) {
			allowed = append(allowed, cpu)
		}
	}
	one.Set(allowed[rand.IntN(len(allowed))]) // so that many such children spread out
	if err := unix.SchedSetaffinity(0, &one); err != nil {
		return err
	}
	return errors.Join(cmd.Start(), unix.SchedSetaffinity(0, &all))
}
