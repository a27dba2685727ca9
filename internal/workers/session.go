package workers

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/sim"
)

// Crash is a simulation's own failure: it panicked, exited, hung or wrote what can't be hashed.
type Crash struct {
	Tick int
	What string
}

func (c *Crash) Error() string { return fmt.Sprintf("tick %d: %s", c.Tick, c.What) }

// AsCrash returns the Crash that an error holds.
func AsCrash(err error) (*Crash, bool) { return errors.AsType[*Crash](err) }

// Session is one running worker.
type Session struct {
	Trace
	Unsupported string   // why the mode does not apply
	Warnings    []string // once a reviewed match has ended

	ctx      context.Context
	stop     context.CancelFunc
	timeout  time.Duration
	requests *json.Encoder
	replies  chan []byte // closed once the worker has ended
	ended    error       // then says how
	asked    int         // the tick that the worker was told to reach
}

func (w *Worker) connect(ctx context.Context, env []string) (*Session, error) {
	running, stop := context.WithCancel(ctx)
	link, err := w.launch(running, env)
	if err != nil {
		stop()
		return nil, fmt.Errorf("can't start the worker for %s: %w", w.Plan.Name, err)
	}
	s := &Session{ctx: ctx, stop: stop, timeout: w.timeout, requests: json.NewEncoder(link.requests), replies: make(chan []byte, 64)}
	go func() {
		defer close(s.replies)
		readReplies(link.replies, s.replies)
		s.ended = link.wait()
	}()
	return s, nil
}

// readReplies passes on the lines that bear the marker, and keeps nothing of any other.
func readReplies(from io.Reader, to chan<- []byte) {
	var reply []byte
	for lines := bufio.NewReader(from); ; {
		part, more, err := lines.ReadLine()
		if err != nil {
			return
		}
		if rest, marked := bytes.CutPrefix(part, []byte(worker.Marker)); reply != nil {
			reply = append(reply, part...)
		} else if marked {
			reply = bytes.Clone(rest)
		}
		if reply != nil && !more {
			to <- reply
			reply = nil
		}
	}
}

// Close ends the worker and waits until it has gone.
func (s *Session) Close() {
	s.stop()
	for range s.replies {
	}
}

// A request fails to arrive only if the worker has ended, which receive reports.
func (s *Session) send(request worker.Request) { _ = s.requests.Encode(request) }

func (s *Session) receive(tick int, patience time.Duration) (worker.Reply, error) {
	var reply worker.Reply
	timer := time.NewTimer(patience)
	defer timer.Stop()
	select {
	case line, open := <-s.replies:
		switch {
		case s.ctx.Err() != nil:
			return reply, s.ctx.Err()
		case !open:
			return reply, &Crash{tick, "the simulation " + s.ended.Error()}
		}
		if err := json.Unmarshal(line, &reply); err != nil {
			return reply, fmt.Errorf("can't read the worker's reply: %w", err)
		}
	case <-timer.C:
		s.stop()
		return reply, &Crash{tick, fmt.Sprintf("the simulation hung: no answer in %v (--timeout allows more)", patience)}
	}
	if reply.Error != "" {
		return reply, &Crash{tick, reply.Error}
	}
	return reply, nil
}

// Restart begins a match in the same process.
func (s *Session) Restart(start worker.Start) error {
	s.send(worker.Request{Start: &start})
	reply, err := s.receive(0, s.timeout+startAllowance)
	s.Trace, s.Unsupported, s.asked = Trace{Hashes: []sim.Hash{reply.Hash}}, reply.Unsupported, 0
	return err
}

// Tick returns the last tick whose hash has arrived.
func (s *Session) Tick() int { return len(s.Hashes) - 1 }

// Ask has the worker play on without waiting for it, so that many can play at once.
func (s *Session) Ask(step worker.Step) {
	if step.Until > s.asked {
		s.asked = step.Until
		s.send(worker.Request{Step: &step})
	}
}

// Await collects the hashes that Ask asked for.
func (s *Session) Await() error {
	for s.Tick() < s.asked {
		reply, err := s.receive(s.Tick()+1, s.timeout)
		if err != nil {
			return err
		}
		s.Hashes, s.Inputs, s.Warnings = append(s.Hashes, reply.Hash), reply.Inputs, reply.Warnings
	}
	return nil
}

// StepTo plays the script as far as a tick.
func (s *Session) StepTo(tick int) error {
	s.Ask(worker.Step{Until: tick})
	return s.Await()
}

// State is the values of one tick, and their own hash.
type State struct {
	Hash   sim.Hash
	Fields []sim.Field
}

// State returns the state at the current tick.
func (s *Session) State() (State, error) {
	s.send(worker.Request{State: true})
	// A large state takes far longer to send than to hash.
	reply, err := s.receive(s.Tick(), s.timeout+startAllowance)
	return State{reply.Hash, reply.Fields}, err
}

// StateHash returns the hash of the state at the current tick alone.
func (s *Session) StateHash() (sim.Hash, error) {
	s.send(worker.Request{State: true, HashOnly: true})
	reply, err := s.receive(s.Tick(), s.timeout)
	return reply.Hash, err
}
