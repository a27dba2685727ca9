package launch

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/samebits/samebits/internal/dev/expect"
)

func TestOutputEndsWithTheContextThoughADaemonHoldsItOpen(t *testing.T) {
	if _, err := exec.LookPath("setsid"); err != nil {
		t.Skip("it needs setsid")
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	process := expect.Must(direct{}.Start(ctx, Program{Path: "sh", Args: []string{"-c", `setsid sh -c 'echo $$; exec sleep 600' 2>/dev/null &`}}))
	var daemon int
	expect.Must(fmt.Fscanln(process.Stdout, &daemon))
	kill := func() { _ = syscall.Kill(daemon, syscall.SIGKILL) }
	defer kill()
	giveUp := time.AfterFunc(30*time.Second, kill)
	stop()
	_, _ = io.Copy(io.Discard, process.Stdout)
	process.Wait()
	if !giveUp.Stop() {
		t.Error("the output ended only with the daemon")
	}
}
