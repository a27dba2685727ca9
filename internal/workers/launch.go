package workers

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/launch/proc"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/sim"
)

// A link leads to a running worker, which ends with the context that launched it.
type link struct {
	requests io.Writer
	replies  io.Reader
	wait     func() error // says how the worker ended; called once, after replies has ended
}

type launcher func(ctx context.Context, env []string) (link, error)

type program struct {
	command []string
	dir     string
	env     []string
}

func (p program) launch(ctx context.Context, env []string) (link, error) {
	cmd := proc.Command(ctx, p.command[0], p.command[1:]...)
	cmd.Dir = p.dir
	cmd.Env = slices.Concat(cmd.Environ(), p.env, env)
	printed := new(tail)
	cmd.Stderr = printed
	requests, inErr := cmd.StdinPipe()
	replies, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return link{}, err
	}
	start := (*exec.Cmd).Start
	if slices.Contains(env, "GOMAXPROCS=1") {
		start = proc.StartOnOneCPU
	}
	if err := start(cmd); err != nil {
		return link{}, err
	}
	return link{requests, replies, func() error {
		_ = cmd.Wait() // the state says it better
		return exitError(cmd.ProcessState, printed)
	}}, nil
}

func exitError(state *os.ProcessState, printed *tail) error {
	message := fmt.Sprintf("exited with code %d", state.ExitCode())
	if !state.Exited() {
		message = "was ended by " + state.String()
	}
	if words := printed.lastWords(); words != "" {
		message += ", after printing:\n" + words
	}
	return errors.New(message)
}

// A tail keeps the end of what a worker prints.
type tail struct{ text []byte }

func (t *tail) Write(p []byte) (int, error) {
	const keep = 64 << 10
	if t.text = append(t.text, p...); len(t.text) > 2*keep {
		t.text = slices.Clone(t.text[len(t.text)-keep:])
	}
	return len(p), nil
}

// lastWords returns the start of Go's crash report if there is one, or else the last lines.
func (t *tail) lastWords() string {
	const most = 8
	lines := strings.Split(strings.TrimSpace(string(t.text)), "\n")
	from := slices.IndexFunc(lines, func(line string) bool {
		return strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ")
	})
	if from < 0 {
		from = max(0, len(lines)-most)
	}
	return fmt.Sprintf("%.2000s", strings.Join(lines[from:min(from+most, len(lines))], "\n"))
}

// inProcess serves from a goroutine. One that hangs is left behind.
func inProcess(scenarios func() []sim.Scenario) launcher {
	return func(ctx context.Context, _ []string) (link, error) {
		in, requests := io.Pipe()
		replies, out := io.Pipe()
		end := func() { _, _ = in.Close(), out.Close() }
		context.AfterFunc(ctx, end)
		go func() {
			defer end()
			_ = worker.Serve(scenarios, in, out) // it fails only once the pipes are closed
		}()
		return link{requests, replies, func() error { return errors.New("ended its goroutine") }}, nil
	}
}
