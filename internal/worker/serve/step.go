package serve

import (
	"fmt"
	"time"

	"github.com/samebits/samebits/internal/structure"
	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim"
)

const (
	// A reply this often shows that the worker is alive, and costs a thousandth of its time.
	replyEvery = 20 * time.Millisecond
	// A block is long beside a round trip to another machine, and short enough that a fault at its
	// start is not kept waiting.
	blockTime = 500 * time.Millisecond
)

func (s *server) start(start protocol.Start) (protocol.Reply, error) {
	s.run, s.playing = nil, 0
	sc, err := s.requested(start.Scenario)
	if err != nil {
		return protocol.Reply{}, err
	}
	script, err := s.newScript(sc, start)
	if err != nil {
		return protocol.Reply{}, err
	}
	r, err := newRun(sc, script, start.Mode)
	if err != nil {
		return protocol.Reply{}, err
	}
	s.run, s.unsent = r, append(s.unsent, r.digest())
	return protocol.Reply{Unsupported: r.unsupported()}, nil
}

func (s *server) step(step protocol.Step, expected []trace.Digest) (protocol.Reply, error) {
	r, from := s.run, s.run.tick
	if len(expected) > 0 && len(expected) != step.Until-from {
		return protocol.Reply{}, refusal{fmt.Errorf("%d digests for ticks %d to %d", len(expected), from+1, step.Until)}
	}
	r.history.begin(step.Block, from+1)
	began, replied := time.Now(), time.Duration(0)
	for r.tick < step.Until && s.broken == nil {
		s.playing = r.tick + 1
		inputs, err := r.script.inputs(s.playing)
		if err == nil {
			err = r.step(inputs)
		}
		if err != nil {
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
		default:
			state.Fields = append(state.Fields, field)
		}
	}
}
