// Package launch runs a binary that was built for a target: natively, emulated, in a wasm engine or a
// browser, through a user's command, or on another machine.
//
// A [Machine] makes a [Plan] for each target, which holds a [Launcher] or says why there is none. A
// launcher knows nothing of what it runs. It gives the caller the program's standard streams, and ends
// the program, with all its children, when the context ends.
package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/target"
	"github.com/samebits/samebits/internal/sys/proc"
)

// Launcher is one way to run programs.
type Launcher interface {
	Start(ctx context.Context, program Program) (Process, error)
}

// Program is a binary and how to call it.
type Program struct {
	Path     string
	Args     []string
	Dir      string
	Settings []result.Setting // added to this process's environment

	// Data is the folder with all the files that it may read, for a launcher that must bring them to it. Dir is beneath it.
	Data string
	// Glue is the wasm_exec.js of the Go release that built a binary for js.
	Glue string
	// Chatty says that it may print very much, and that nothing depends on when a line arrives.
	Chatty bool
	// Stderr, if set, gets its standard error, all of it before Wait returns.
	Stderr io.Writer
}

// Process is a program that has started.
type Process struct {
	Stdin  io.WriteCloser
	Stdout io.Reader
	// Wait says how the program ended. It is called once, after Stdout has ended or the context has.
	Wait func() Exit
}

// Runner names a launcher in reports.
type Runner string

// The runners.
const (
	Native     Runner = "native"
	Wazero     Runner = "wazero"
	Qemu       Runner = "qemu"
	Node       Runner = "node"
	Browser    Runner = "browser"
	Rosetta    Runner = "rosetta"
	WindowsX86 Runner = "windows-x86"
	WSL        Runner = "wsl-qemu"
	Command    Runner = "command"
	SSH        Runner = "ssh"

	WazeroInterpreter Runner = "wazero-interpreter"
)

// Plan is how one machine runs one target.
type Plan struct {
	target.Target
	Launcher Launcher // nil if it can't
	Missing  string   // then why, and the way to get it

	GOOS     string // the system that the launcher wants binaries for
	Runner   Runner
	Via      string // the user's command or host, if they gave the runner
	Emulated bool   // another processor is imitated
	// Inherited is what programs get in place of this process's variables, as far as [Plan.Start] adds to those.
	Inherited []result.Setting
	// Unproven is set where only running a binary shows whether that works. It says what to do if not.
	Unproven string
	// Interpreter is set where Launcher is wazero's compiler, which gets some sound code wrong. It is slow, and right.
	Interpreter Launcher

	needsSysroot bool // a binary that is linked dynamically needs this machine to have the target's C library
}

// Interpreted returns the plan with its Interpreter as the launcher.
func (p Plan) Interpreted() Plan {
	p.Launcher, p.Runner, p.Interpreter = p.Interpreter, WazeroInterpreter, nil
	return p
}

// Start runs a program that was built for the plan's target.
func (p Plan) Start(ctx context.Context, program Program) (Process, error) {
	if p.NoFMA {
		program.Settings = p.hidingFMA(program.Settings)
	}
	return p.Launcher.Start(ctx, program)
}

// SharesFilesWith reports whether its programs can write a file that those of the host's plan can read.
func (p Plan) SharesFilesWith(host Plan) bool {
	return p.Via == "" && (p.Runner == Wazero || p.GOOS == host.GOOS)
}

// Summary returns the plan's part of a report.
func (p Plan) Summary() result.Target {
	return result.Target{Name: p.Name, Runner: string(p.Runner), Via: p.Via, Emulated: p.Emulated, Missing: p.Missing}
}

// Refusal returns the error for a binary that does not start.
func (p Plan) Refusal(cause error) error {
	if p.Unproven != "" {
		cause = fmt.Errorf("%w\n%s", cause, p.Unproven)
	}
	return &StartError{p.Name, cause}
}

// Ready returns a [StartError] if it can be told, without running a binary, that the launcher could not start it.
func (p Plan) Ready(path string) error {
	if !p.needsSysroot {
		return nil
	}
	if _, _, err := sysroot(path, p.GOARCH); err != nil {
		return &StartError{p.Name, err}
	}
	return nil
}

// InterpreterSlowdown is about how many times as long wazero's interpreter takes as its compiler.
const InterpreterSlowdown = 24

// HeedsTZ reports whether that variable sets a program's time zone. A worker of scenarios does not depend on it, since it sets its own.
func (p Plan) HeedsTZ() bool { return p.GOOS != "windows" && !p.NeedsJavaScript() }

// SlowToStart reports whether each run first waits for an emulator, a JavaScript engine or a command of the user's.
func (p Plan) SlowToStart() bool { return p.Emulated || p.Via != "" || p.NeedsJavaScript() }

// Allow returns the time to allow for what may take d natively.
func (p Plan) Allow(d time.Duration) time.Duration {
	const year = 365 * 24 * time.Hour // so that no product overflows
	d = min(d, year)
	switch p.Runner {
	case Native:
		return d
	case WazeroInterpreter:
		return 10 * InterpreterSlowdown * d
	}
	return 10 * d
}

// direct runs a program as a child of this process.
type direct struct {
	settings []result.Setting // for every program
}

func (d direct) Start(ctx context.Context, program Program) (Process, error) {
	cmd := proc.Command(ctx, program.Path, program.Args...)
	cmd.Dir, program.Settings = program.Dir, slices.Concat(d.settings, program.Settings)
	cmd.Env = program.environment(cmd.Environ())
	printed := new(Tail)
	cmd.Stderr = program.alsoStderr(printed)
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return Process{}, err
	}
	start := proc.Start
	if slices.Contains(program.Settings, result.OneProcessor) {
		start = proc.StartOnOneCPU
	}
	if err := start(cmd); err != nil {
		return Process{}, err
	}
	// A child that has left the process group survives the kill, and may hold the output open for ever.
	const lastWordsTime = 2 * time.Second
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(lastWordsTime, func() { _ = stdout.Close() }) })
	return Process{stdin, stdout, func() Exit {
		defer stopWatching()
		_ = cmd.Wait()   // the state says it better
		_ = cmd.Cancel() // This ends the children that it has left, and fails if there are none.
		return newExit(cmd.ProcessState, printed)
	}}, nil
}

// alsoStderr adds the caller's writer for standard error to a launcher's own.
func (p Program) alsoStderr(own io.Writer) io.Writer {
	if p.Stderr == nil {
		return own
	}
	return io.MultiWriter(own, p.Stderr)
}

func (p Program) environment(inherited []string) []string {
	for _, setting := range p.Settings {
		inherited = append(inherited, setting.String())
	}
	return inherited
}

// through returns the program as an argument of another, such as an emulator.
func (p Program) through(command ...string) Program {
	p.Path, p.Args = command[0], slices.Concat(command[1:], []string{p.Path}, p.Args)
	return p
}

// Goroutine runs a function in place of a program. One that hangs is left behind.
func Goroutine(ctx context.Context, main func(stdin io.Reader, stdout io.Writer)) Process {
	in, stdin := io.Pipe()
	stdout, out := io.Pipe()
	end := func() { _, _ = in.Close(), out.Close() } // they never fail
	context.AfterFunc(ctx, end)
	go func() {
		defer end()
		main(in, out)
	}()
	return Process{stdin, stdout, func() Exit { return Exit{Signal: "the end of its goroutine"} }}
}

// AwaitedGoroutine is [Goroutine] for a function that has something to clean up, and so must end with the context.
// The process's Wait waits for it, and gives what it returns.
func AwaitedGoroutine(ctx context.Context, main func(stdin io.Reader, stdout io.Writer) Exit) Process {
	ended := make(chan Exit, 1)
	process := Goroutine(ctx, func(in io.Reader, out io.Writer) { ended <- main(in, out) })
	process.Wait = func() Exit { return <-ended }
	return process
}
