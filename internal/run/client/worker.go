// Package client is samebits' end of the protocol: it starts a worker and drives it.
//
// A [Worker] is a subject as built for one target. Each [Session] of it is a fresh process, so a crash
// or a hang costs one result, and comes back as a [trace.Crash] with its tick. The package knows
// neither what the worker was built from nor where it runs.
package client

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/samebits/samebits/internal/record/floatops"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/launch"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
)

const (
	// DefaultTimeout is how long one tick may take, natively, before a simulation counts as hung.
	DefaultTimeout = 30 * time.Second
	// StartAllowance is added for starting, which includes the compiling of wasm, and a virus scanner's first look.
	StartAllowance = 20 * time.Second
	// Endless is a timeout that never runs out.
	Endless = 1000 * time.Hour
)

// Starter starts a worker with some settings. The worker ends with the context.
type Starter func(ctx context.Context, settings []result.Setting) (launch.Process, error)

// Worker is a subject, built for one target.
type Worker struct {
	launch.Plan
	protocol.Description
	Diagnostics []byte // what the compiler printed
	Caveat      string // how it is less than its target's name promises, if it is
	Lines       int    // that it printed on the host, if it stands for a program
	// IgnoresZone says that [result.TimeZone] does not reach the subject.
	IgnoresZone bool
	// Interpret is set if wazero's compiler runs the worker. That compiler has faults, so where a run of it differs
	// from another, the interpreter has the last word. Interpret returns the worker there. It is given the longest that a tick
	// can need natively, and gives up on a hang the sooner for it.
	Interpret func(ctx context.Context, longestTick time.Duration) (*Worker, error)
	// Operations is set for a game in another language, and takes the place of the Fingerprint. It starts the game.
	Operations func(context.Context) (floatops.Fingerprint, error)

	start   Starter
	timeout time.Duration
}

// New returns a worker that has yet to be described. The timeout is for one tick, natively.
func New(plan launch.Plan, timeout time.Duration, start Starter) *Worker {
	return &Worker{Plan: plan, start: start, timeout: plan.Allow(timeout)}
}

// Interpreted returns the worker in wazero's interpreter, or itself if wazero's compiler does not run it.
func (w *Worker) Interpreted(ctx context.Context) (*Worker, error) {
	if w.Interpret == nil {
		return w, nil
	}
	return w.Interpret(ctx, math.MaxInt64)
}

// ErrOtherRelease means that the two ends speak different versions of the protocol.
var ErrOtherRelease = errors.New("this command and the library in go.mod are of different releases: run the command with `go tool samebits`")

// Describe asks the worker what it holds, and fills in its Description.
func (w *Worker) Describe(ctx context.Context) error {
	s, err := w.connect(ctx, nil)
	if err != nil {
		return err
	}
	defer s.Close()
	reply, err := s.ask(protocol.Request{Describe: true}, StartAllowance)
	// No scenario has begun, so a crash is no finding. One that the worker reports itself was in Scenarios.
	if crash, ok := trace.AsCrash(err); ok && reply.Crash != nil {
		return fmt.Errorf("on %s, Scenarios failed: %s", w.Name, crash.What)
	} else if ok {
		return w.Refusal(errors.New(crash.What))
	} else if err != nil {
		return err
	}
	if reply.Description == nil || reply.Description.Protocol != protocol.Version {
		return ErrOtherRelease
	}
	w.Description = *reply.Description
	return nil
}

// Class returns the float class of the worker's target, or "" if it has taken no fingerprint.
func (w *Worker) Class() string {
	if w.Fingerprint.Version == 0 {
		return ""
	}
	return w.Fingerprint.Class()
}

// Summary returns the worker's part of a report.
func (w *Worker) Summary() result.Target {
	summary := w.Plan.Summary()
	summary.Class, summary.Go, summary.Platform = w.Class(), w.Go, w.GOOS+"/"+w.GOARCH
	return summary
}

// Scenario returns the scenario of a name.
func (w *Worker) Scenario(name string) (protocol.Scenario, bool) {
	for _, sc := range w.Scenarios {
		if sc.Name == name {
			return sc, true
		}
	}
	return protocol.Scenario{}, false
}

// ScenarioNames lists what the worker holds, for a message.
func (w *Worker) ScenarioNames() string {
	var names []string
	for _, sc := range w.Scenarios {
		names = append(names, sc.Name)
	}
	return strings.Join(names, ", ")
}

// Play runs a scenario as far as a tick, in a session that the caller must close. After an error
// there is nothing to close.
func (w *Worker) Play(ctx context.Context, start protocol.Start, until int, settings ...result.Setting) (*Session, error) {
	s, err := w.connect(ctx, settings)
	if err != nil {
		return nil, err
	}
	if err = s.Restart(start); err == nil {
		err = s.StepTo(until)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Trace plays a scenario as far as a tick. After a crash it returns the ticks before.
func (w *Worker) Trace(ctx context.Context, sc protocol.Scenario, until int, settings ...result.Setting) (trace.Trace, error) {
	return w.traceFrom(ctx, protocol.Start{Scenario: sc}, until, settings)
}

func (w *Worker) traceFrom(ctx context.Context, start protocol.Start, until int, settings []result.Setting) (trace.Trace, error) {
	s, err := w.Play(ctx, start, 0, settings...)
	if err != nil {
		return trace.Trace{}, err
	}
	defer s.Close()
	if err := s.StepTo(until); err != nil || !s.AtOnce {
		return s.Trace, err
	}
	// The run has stopped between two ticks, where a restore or a Frame changed the state. That state is its ending.
	hash, err := s.StateHash()
	if err != nil {
		return s.Trace, err
	}
	return trace.Trace{Digests: append(s.Digests, trace.Digest{Hash: hash})}, nil
}

// TraceBeside is Trace for a whole match, but ends some ticks after the first whose hash is not that of another run.
// The worker may have played further by then. That is dropped, also if it crashed, so that timing changes no result.
func (w *Worker) TraceBeside(ctx context.Context, sc protocol.Scenario, other trace.Trace, further int) (trace.Trace, error) {
	s, err := w.Play(ctx, protocol.Start{Scenario: sc}, 0)
	if err != nil {
		return trace.Trace{}, err
	}
	defer s.Close()
	agreeing := 0 // digests, so that each is compared once
	s.enough = func() bool {
		for agreeing < min(len(s.Digests), len(other.Digests)) && s.Digests[agreeing].Hash == other.Digests[agreeing].Hash {
			agreeing++
		}
		last := agreeing + further
		return last < sc.Ticks && last < len(s.Digests)
	}
	err = s.StepTo(sc.Ticks)
	if ctx.Err() == nil && s.enough() {
		return trace.Trace{Digests: s.Digests}.Through(agreeing + further), nil
	}
	return s.Trace, err
}

// TraceOrCrash is Trace, but ends the trace of a run that crashes with a hash that agrees with no other worker's.
func (w *Worker) TraceOrCrash(ctx context.Context, sc protocol.Scenario, until int, settings ...result.Setting) (trace.Trace, error) {
	return w.TraceOrCrashFrom(ctx, protocol.Start{Scenario: sc}, until, settings...)
}

// TraceOrCrashFrom is TraceOrCrash for a match that is played in any mode.
func (w *Worker) TraceOrCrashFrom(ctx context.Context, start protocol.Start, until int, settings ...result.Setting) (trace.Trace, error) {
	played, err := w.traceFrom(ctx, start, until, settings)
	if _, crashed := trace.AsCrash(err); crashed {
		return w.endedByCrash(played), nil
	}
	return played, err
}

func (w *Worker) endedByCrash(played trace.Trace) trace.Trace {
	end := trace.Digest{Hash: xxh3.HashString128("crash of " + w.Name + " " + w.Go).Bytes()}
	return trace.Trace{Digests: append(played.Digests, end)}
}

// StateAt plays as far as a tick and returns the state there.
func (w *Worker) StateAt(ctx context.Context, start protocol.Start, tick int, settings ...result.Setting) (trace.State, error) {
	s, err := w.Play(ctx, start, tick, settings...)
	if err != nil {
		return trace.State{}, err
	}
	defer s.Close()
	return s.State()
}
