package launch

import (
	"context"
	"encoding/gob"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/launch/wasmwire"
)

// Wasm runs wasm programs in hosts: processes of wazero, or browsers. A host can be killed when a
// simulation hangs, where making wazero interruptible would slow every loop many times over.
//
// Loading a binary takes longer than most runs do, so a host whose run has ended waits a moment for
// another. Each run is a fresh instance, which shares nothing with those before it.
type Wasm struct {
	// start starts a host for a program's binary, which speaks wasmwire and ends with the context.
	start    func(ctx context.Context, program Program) (Process, error)
	idleTime time.Duration

	mutex sync.Mutex
	idle  []*wasmHost
	alive sync.WaitGroup
}

// WazeroCommand returns the command line of a program that calls wasmhost.Main with the arguments that follow.
type WazeroCommand func(ctx context.Context) ([]string, error)

func newWazero(host WazeroCommand, engine wasmwire.Engine) *Wasm {
	return &Wasm{idleTime: 3 * time.Second, start: func(ctx context.Context, program Program) (Process, error) {
		command, err := host(ctx)
		if err != nil {
			return Process{}, err
		}
		// It outlives the run, and so stays out of that run's folder, which someone may want to remove.
		return direct{}.Start(ctx, Program{Path: program.Path, Args: []string{string(engine)}, Dir: os.TempDir()}.through(command...))
	}}
}

const (
	mostIdle = 4
	// A worker ends by itself when its input does. A run that takes longer than this to do so costs its host.
	graceTime = 200 * time.Millisecond
)

type wasmHost struct {
	binary  string
	process Process
	kill    context.CancelFunc
	to      *gob.Encoder
	from    *gob.Decoder
	timer   *time.Timer // while it is idle
}

// Start runs a wasm program.
func (w *Wasm) Start(ctx context.Context, program Program) (Process, error) {
	dir, err := filepath.Abs(program.Dir)
	if err != nil {
		return Process{}, err
	}
	host, err := w.take(ctx, program)
	if err != nil {
		return Process{}, err
	}
	run := &wasmRun{host: host}
	// If the host has died, reading from it says how.
	_ = run.send(wasmwire.Message{Start: &wasmwire.Run{Args: program.Args, Env: program.wasmEnvironment(), Dir: dir, Chatty: program.Chatty}})

	stdout, toStdout := io.Pipe()
	ended := make(chan struct{})
	stopWatching := context.AfterFunc(ctx, func() {
		_ = stdout.Close() // it never fails
		go run.Close()
		select {
		case <-ended:
		case <-time.After(graceTime):
			run.abandon()
		}
	})
	var exit Exit
	go func() {
		defer close(ended)
		defer toStdout.Close()
		defer stopWatching()
		var reusable bool
		exit, reusable = run.relay(toStdout, program.alsoStderr(io.Discard))
		if reusable {
			w.keep(host)
		}
	}()
	return Process{run, stdout, func() Exit { <-ended; return exit }}, nil
}

// wasmEnvironment lacks GOMAXPROCS: Go's wasm runtime has one thread, and crashes if told to use more.
func (p Program) wasmEnvironment() []string {
	return slices.DeleteFunc(p.environment(os.Environ()), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "" || name == string(result.Processors)
	})
}

func (w *Wasm) take(ctx context.Context, program Program) (*wasmHost, error) {
	if host := w.remove(func(h *wasmHost) bool { return h.binary == program.Path }); host != nil {
		return host, nil
	}
	lasting, kill := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, kill)
	defer stopWatching()
	process, err := w.start(lasting, program)
	if err != nil {
		kill()
		return nil, err
	}
	w.alive.Add(1)
	wait := process.Wait
	process.Wait = sync.OnceValue(func() Exit {
		defer w.alive.Done()
		return wait()
	})
	return &wasmHost{binary: program.Path, process: process, kill: kill, to: gob.NewEncoder(process.Stdin), from: gob.NewDecoder(process.Stdout)}, nil
}

// keep lets a host wait for another run. One that is still waiting when this process ends sees its input end, and exits.
func (w *Wasm) keep(host *wasmHost) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.idle) >= mostIdle {
		w.idle[0].timer.Reset(0)
	}
	w.idle, host.timer = append(w.idle, host), time.AfterFunc(w.idleTime, func() {
		if w.remove(func(h *wasmHost) bool { return h == host }) != nil {
			host.end()
		}
	})
}

// Close ends the hosts that are waiting, and returns once all have gone. No run may be going on.
func (w *Wasm) Close() {
	anyHost := func(*wasmHost) bool { return true }
	for host := w.remove(anyHost); host != nil; host = w.remove(anyHost) {
		host.end()
	}
	w.alive.Wait()
}

func (w *Wasm) remove(wanted func(*wasmHost) bool) *wasmHost {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	at := slices.IndexFunc(w.idle, wanted)
	if at < 0 {
		return nil
	}
	host := w.idle[at]
	host.timer.Stop()
	w.idle = slices.Delete(w.idle, at, at+1)
	return host
}

func (h *wasmHost) end() Exit {
	h.kill()
	return h.process.Wait()
}
