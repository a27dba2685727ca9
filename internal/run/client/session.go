package client

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
	"github.com/samebits/samebits/sim"
)

// Session is one running worker.
type Session struct {
	*connection
	trace.Trace          // without the ticks that were played by Follow
	Warnings    []string // once a reviewed match has ended
	EmptyState  bool     // then too
	// AtOnce says that the match has stopped because what its mode does between ticks changed the state.
	AtOnce bool
	// Alone says that FollowTwice has seen one match fail by itself too.
	Alone bool

	worker   *Worker
	settings []result.Setting
	matches  []protocol.Start // all that this process has played, the current one last
	timeout  time.Duration
	tick     int // the last that is known to have ended; -1 before the first match
	// enough may end the wait for a step, after which the session can only be closed. It is usually nil.
	enough func() bool
}

func (w *Worker) connect(ctx context.Context, settings []result.Setting) (*Session, error) {
	c, err := open(ctx, w.start, settings)
	if err != nil {
		return nil, fmt.Errorf("can't start the worker for %s: %w", w.Name, err)
	}
	return &Session{connection: c, worker: w, settings: settings, timeout: w.timeout, tick: -1}, nil
}

// ask returns the last reply to a request. The first may take longer than a tick by an allowance.
func (s *Session) ask(request protocol.Request, allowance time.Duration) (protocol.Reply, error) {
	// A request that plays no tick fails at the current one.
	ahead := 1
	if request.State != nil || request.Save || request.Probed || request.Replay != nil && request.Replay.Snapshot {
		ahead = 0
	}
	s.send(request)
	for ; ; allowance = 0 {
		reply, err := s.receive(s.tick+ahead, s.timeout+allowance)
		s.Digests = append(s.Digests, reply.Digests...)
		if reply.Crash != nil {
			s.tick = max(s.tick, reply.Crash.Tick-1)
		} else if err == nil {
			s.tick = max(s.tick, reply.Tick)
		}
		s.AtOnce = s.AtOnce || reply.AtOnce
		if reply.Ending != nil {
			s.Inputs, s.Warnings, s.Inconclusive = reply.Ending.Inputs, reply.Ending.Warnings, reply.Ending.Inconclusive
			s.EmptyState, s.Fields = reply.Ending.EmptyState, reply.Ending.Fields
		}
		if err != nil || !reply.More || s.enough != nil && s.enough() {
			return reply, err
		}
	}
}

// Restart begins a match in the same process.
func (s *Session) Restart(start protocol.Start) error {
	s.Trace, s.AtOnce, s.tick, s.matches = trace.Trace{}, false, -1, append(s.matches, start)
	if start.From != nil {
		s.tick = start.From.Tick - 1
	}
	reply, err := s.ask(protocol.Request{Start: &start}, StartAllowance)
	s.Unsupported = reply.Unsupported
	return err
}

// Tick returns the last tick that the worker has played.
func (s *Session) Tick() int { return s.tick }

// StepTo plays on to a tick.
func (s *Session) StepTo(tick int) error {
	_, err := s.step(protocol.Step{Until: tick}, nil)
	return err
}

// StepBlock plays a reviewed match on, for one tick at least and no further than the given one.
// Until the next step, [Session.StateAt] gives the state of each of those ticks.
func (s *Session) StepBlock(until int) error {
	_, err := s.step(protocol.Step{Until: until, Block: true}, nil)
	return err
}

// Follow plays on for as long as the match gives the digests of another run, which start at tick 0.
// If it does not agree to their end, it stands at the first tick that differs.
func (s *Session) Follow(digests []trace.Digest) (agrees bool, err error) {
	differs, err := s.step(protocol.Step{Until: len(digests) - 1}, digests[s.tick+1:])
	return !differs && err == nil, err
}

// FollowTwice plays two further matches at once, against the digests of another run. If one does not
// agree, the session stands at its first tick that differs.
func (s *Session) FollowTwice(digests []trace.Digest) (agrees bool, err error) {
	reply, err := s.ask(protocol.Request{Step: &protocol.Step{Parallel: true}, Attachment: protocol.Attachment{Digests: digests}}, StartAllowance)
	if crash, ok := trace.AsCrash(err); ok && reply.Crash == nil {
		crash.Tick, crash.What = 0, crash.What+"\nThe tick is not known."
	}
	s.tick, s.Unsupported, s.Alone = reply.Tick, reply.Unsupported, reply.Alone
	return !reply.Differs && err == nil, err
}

// Save returns the game at the current tick as bytes, for another process to go on from.
func (s *Session) Save() (*protocol.Saved, error) {
	reply, err := s.ask(protocol.Request{Save: true}, StartAllowance)
	if err == nil && reply.Saved == nil {
		err = errors.New("the worker sent no saved game")
	}
	return reply.Saved, err
}

// Probed returns what the match's probe has seen.
func (s *Session) Probed() (protocol.Probed, error) {
	reply, err := s.ask(protocol.Request{Probed: true}, StartAllowance)
	return *cmp.Or(reply.Probed, new(protocol.Probed)), err
}

func (s *Session) step(step protocol.Step, expected []trace.Digest) (differs bool, err error) {
	if step.Until <= s.tick {
		return false, nil
	}
	if expected == nil {
		s.Digests = slices.Grow(s.Digests, step.Until-s.tick)
	}
	reply, err := s.ask(protocol.Request{Step: &step, Attachment: protocol.Attachment{Digests: expected}}, 0)
	if crash, ok := trace.AsCrash(err); ok && reply.Crash == nil && !step.EachTick && crash.Tick < step.Until {
		err = s.place(crash, step.Until, expected == nil)
	}
	return reply.Differs, err
}

// place finds the tick at which a worker died or hung. It had no chance to say, and had played on
// for some milliseconds since its last reply. So a second process does the same, and replies after
// each tick from there on. If the trace is wanted, it gains the ticks in between.
func (s *Session) place(crash *trace.Crash, until int, tracing bool) error {
	again, err := s.worker.connect(s.ctx, s.settings)
	if err != nil {
		return err
	}
	defer again.Close()
	for i, match := range s.matches {
		last := match.Ticks
		if i == len(s.matches)-1 {
			last = s.tick
		}
		if err = again.Restart(match); err == nil {
			_, err = again.ask(protocol.Request{Step: &protocol.Step{Until: last}}, 0)
		}
		if err != nil {
			break
		}
	}
	if err == nil {
		// The ticks before the one that hung were quick, or a reply would have come.
		if crash.Kind == trace.Hung {
			again.timeout = max(s.timeout/10, min(s.timeout, time.Second))
		}
		_, err = again.step(protocol.Step{Until: until, EachTick: true}, nil)
		if second, ok := trace.AsCrash(err); ok && second.Kind == crash.Kind {
			if tracing {
				s.Digests = append(s.Digests, again.Digests[crash.Tick:]...)
			}
			crash.Tick, s.tick = second.Tick, second.Tick-1
			return crash
		}
	}
	if s.ctx.Err() != nil {
		return s.ctx.Err()
	}
	crash.What += "\nThat was at this tick or soon after. It did not happen there in a second run."
	return crash
}

// State returns the state at the current tick.
func (s *Session) State() (trace.State, error) { return s.StateAt(s.tick) }

// StateAt returns the state at the current tick, or at one of the last block.
func (s *Session) StateAt(tick int) (trace.State, error) { return s.state(protocol.State{Tick: tick}) }

// StateHash returns the hash of the state at the current tick alone.
func (s *Session) StateHash() (sim.Hash, error) {
	state, err := s.state(protocol.State{Tick: s.tick, HashOnly: true})
	return state.Hash, err
}

func (s *Session) state(request protocol.State) (trace.State, error) {
	// A large state takes far longer to send than to hash.
	reply, err := s.ask(protocol.Request{State: &request}, StartAllowance)
	if err == nil && reply.State == nil {
		err = errors.New("the worker sent no state")
	}
	if err != nil {
		return trace.State{}, err
	}
	return *reply.State, nil
}
