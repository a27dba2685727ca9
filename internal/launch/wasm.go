package launch

import (
	"context"
	"encoding/gob"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/samebits/samebits/internal/launch/wasmwire"
)

// Wasm runs wasip1 programs in host processes. A process can be killed when a simulation hangs,
// where making wazero interruptible would slow every loop many times over.
//
// Loading a binary takes longer than most runs do, so a host whose run has ended waits a moment for
// another. Each run is a fresh instance, which shares nothing with those before it.
type Wasm struct {
	// Host returns the command line of a program that calls wasmhost.Main with the arguments that follow.
	Host func(ctx context.Context) ([]string, error)

	mutex sync.Mutex
	idle  []*wasmHost
}

const (
	idleTime = 3 * time.Second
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

// Ready finds nothing lacking.
func (*Wasm) Ready(string) error { return nil }

// Start runs a wasip1 program.
func (w *Wasm) Start(ctx context.Context, program Program) (Process, error) {
	dir, err := filepath.Abs(program.Dir)
	if err != nil {
		return Process{}, err
	}
	host, err := w.take(ctx, program.Path)
	if err != nil {
		return Process{}, err
	}
	run := &wasmRun{host: host}
	// If the host has died, reading from it says how.
	_ = run.send(wasmwire.Message{Start: &wasmwire.Run{Args: program.Args, Env: program.environment(os.Environ()), Dir: dir}})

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
		if exit, reusable = run.relay(toStdout); reusable {
			w.keep(host)
		}
	}()
	return Process{run, stdout, func() Exit { <-ended; return exit }}, nil
}

func (w *Wasm) take(ctx context.Context, binary string) (*wasmHost, error) {
	if host := w.remove(func(h *wasmHost) bool { return h.binary == binary }); host != nil {
		return host, nil
	}
	command, err := w.Host(ctx)
	if err != nil {
		return nil, err
	}
	// It outlives the run, and so stays out of that run's folder, which someone may want to remove.
	lasting, kill := context.WithCancel(context.WithoutCancel(ctx))
	process, err := direct{}.Start(lasting, Program{Path: binary, Dir: os.TempDir()}.through(command...))
	if err != nil {
		kill()
		return nil, err
	}
	return &wasmHost{binary: binary, process: process, kill: kill, to: gob.NewEncoder(process.Stdin), from: gob.NewDecoder(process.Stdout)}, nil
}

// keep lets a host wait for another run. One that is still waiting when this process ends sees its input end, and exits.
func (w *Wasm) keep(host *wasmHost) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if len(w.idle) >= mostIdle {
		w.idle[0].timer.Reset(0)
	}
	w.idle, host.timer = append(w.idle, host), time.AfterFunc(idleTime, func() {
		if w.remove(func(h *wasmHost) bool { return h == host }) != nil {
			host.end()
		}
	})
}

// Close ends the hosts that are waiting.
func (w *Wasm) Close() {
	for anyHost := func(*wasmHost) bool { return true }; ; {
		host := w.remove(anyHost)
		if host == nil {
			return
		}
		host.end()
	}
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
