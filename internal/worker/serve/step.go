package serve

import (
	"fmt"
	"time"

	"github.com/samebits/samebits/internal/shipped/structure"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
	"github.com/samebits/samebits/sim"
)

const (
	// A reply this often shows that the worker is alive, and costs a thousandth of its time.
	replyEvery = 20 * time.Millisecond
	// A block is long beside a round trip to another machine, and short enough that a fault at its
	// start is not kept waiting.
	blockTime = 500 * time.Millisecond
)

func (s *server) start(start protocol.Start) (reply protocol.Reply, err error) {
	s.run, s.playing = nil, 0
	if start.From != nil {
		s.playing = start.From.Tick
	}
	if s.run, err = s.newRun(start); err != nil {
		return reply, err
	}
	s.unsent = append(s.unsent, s.run.digest())
	return protocol.Reply{Tick: s.run.tick, Unsupported: s.run.unsupported(), Differs: s.run.changed, AtOnce: s.run.changed}, nil
}

func (s *server) step(step protocol.Step, expected []trace.Digest) (protocol.Reply, error) {
	r, from := s.run, s.run.tick
	if len(expected) > 0 && len(expected) != step.Until-from {
		return protocol.Reply{}, refusal{fmt.Errorf("%d digests for ticks %d to %d", len(expected), from+1, step.Until)}
	}
	if err := r.beginBlock(step.Block); err != nil {
		return protocol.Reply{}, err
	}
	began, replied := time.Now(), time.Duration(0)
	for r.tick < step.Until && s.broken == nil {
		s.playing = r.tick + 1
		if err := r.betweenTicks(); err != nil {
			return protocol.Reply{}, err
		} else if r.changed {
			return protocol.Reply{Tick: r.tick, Differs: true, AtOnce: true}, nil
		}
		if err := r.step(r.script.inputs(s.playing)); err != nil {
			return protocol.Reply{}, err
		}
		if len(expected) == 0 {
			s.unsent = append(s.unsent, r.digest())
		} else if !r.gives(expected[r.tick-from-1]) {
			return protocol.Reply{Tick: r.tick, Differs: true}, nil
		}
		elapsed := time.Since(began)
		if step.Block && (elapsed >= blockTime || r.history.full()) {
			break
		}
		if step.EachTick || elapsed-replied >= replyEvery {
			s.send(protocol.Reply{More: true, Tick: r.tick})
			replied = elapsed
		}
	}
	reply := protocol.Reply{Tick: r.tick}
	if r.tick == r.scenario.Ticks {
		reply.Ending = r.ending()
	}
	return reply, nil
}

func (s *server) state(request protocol.State) (protocol.Reply, error) {
	state, err := s.run.stateAt(request.Tick)
	if err != nil {
		return protocol.Reply{}, err
	}
	sorted := &trace.State{Hash: state.Hash()}
	if request.Tick == s.run.tick {
		sorted.Inputs = s.run.played.Sum128().Bytes()
	}
	if !request.HashOnly {
		sortFields(sorted, state.Fields())
	}
	if s.run.adapter != nil {
		s.run.adapter.Present(sorted)
	}
	return protocol.Reply{State: sorted}, nil
}

// sortFields keeps the notes on a state's structure apart from its values.
func sortFields(state *trace.State, fields []sim.Field) {
	for _, field := range fields {
		switch field.Value.Type() {
		case structure.TypeNote:
			state.Types = append(state.Types, field)
		case structure.SharingNote:
			state.Sharing = append(state.Sharing, field)
		case structure.DeclarationNote:
			state.Declarations = append(state.Declarations, field)
		default:
			state.Fields = append(state.Fields, field)
		}
	}
}
