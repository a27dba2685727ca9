package worker

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/sim"
)

// Serve answers requests until in ends.
func Serve(scenarios func() []sim.Scenario, in io.Reader, out io.Writer) error {
	s := server{scenarios: scenarios, out: out}
	for requests := json.NewDecoder(in); s.broken == nil; {
		var request Request
		if err := requests.Decode(&request); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := s.handle(request); err != nil {
			s.send(Reply{Error: err.Error()})
		}
	}
	return s.broken
}

type server struct {
	scenarios func() []sim.Scenario
	run       *run
	out       io.Writer
	broken    error // why out takes no more
}

func (s *server) send(reply Reply) {
	line, err := json.Marshal(reply)
	if err == nil {
		// The first line break ends anything that the simulation has half printed.
		_, err = s.out.Write(slices.Concat([]byte("\n"+Marker), line, []byte("\n")))
	}
	if err != nil {
		s.broken = err
	}
}

func (s *server) handle(request Request) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v%s", cause, simulationFrames())
		}
	}()
	switch {
	case request.Describe:
		return s.describe()
	case request.Start != nil:
		return s.start(*request.Start)
	case request.Replay != nil:
		return s.replay(*request.Replay)
	case s.run == nil:
		return errors.New("no match has started")
	case request.Step != nil:
		return s.step(*request.Step)
	case request.State:
		return s.state(request.HashOnly)
	}
	return errors.New("unknown request: the samebits command is newer than the library in go.mod")
}

// simulationFrames lists the calls between a panic and samebits' own code.
func simulationFrames() string {
	var (
		out strings.Builder
		pcs [16]uintptr
	)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.Contains(frame.Function, "/samebits/internal/worker.") {
			break
		}
		if !strings.HasPrefix(frame.Function, "runtime.") && !strings.Contains(frame.Function, "/samebits/sim.") {
			fmt.Fprintf(&out, "\n  at %s:%d", frame.File, frame.Line)
		}
	}
	return out.String()
}

func (s *server) describe() error {
	description := Description{Protocol: Protocol, Go: runtime.Version(), Fingerprint: floatprobe.Take()}
	seen := map[string]bool{}
	for _, sc := range s.scenarios() {
		if err := sc.Validate(); err != nil {
			return err
		}
		// Some file systems ignore case.
		folded := strings.ToLower(sc.Name)
		if seen[folded] {
			return fmt.Errorf("two scenarios are named %q, ignoring case: each needs a name of its own for its golden", sc.Name)
		}
		seen[folded] = true
		description.Scenarios = append(description.Scenarios, Scenario{sc.Name, sc.Seed, sc.Ticks, max(sc.Players, 1), sc.PerFloatClass})
	}
	if len(seen) == 0 {
		return errors.New("there is nothing to check: return at least one scenario from Scenarios")
	}
	s.send(Reply{Description: &description})
	return nil
}

func (s *server) scenario(name string) (sim.Scenario, error) {
	for _, sc := range s.scenarios() {
		if sc.Name == name {
			return sc, nil
		}
	}
	return sim.Scenario{}, fmt.Errorf("there is no scenario named %q", name)
}

func (s *server) start(start Start) error {
	s.run = nil
	if start.UTCOffset != 0 {
		time.Local = time.FixedZone("samebits", start.UTCOffset)
	}
	sc, err := s.scenario(start.Name)
	if err != nil {
		return err
	}
	sc.Seed, sc.Ticks, sc.Players = start.Seed, start.Ticks, start.Players
	r, err := newRun(sc, start.Mode)
	if err != nil {
		return err
	}
	if start.Mode == Rollback || start.Mode == OtherInputs {
		spare, _ := s.scenario(start.Name) // found above
		r.spareInput = spare.Input
	}
	s.run = r
	s.send(Reply{Hash: r.hash(), Unsupported: r.unsupported()})
	return nil
}

func (s *server) step(step Step) error {
	for r := s.run; r.tick < step.Until && s.broken == nil; {
		var inputs []sim.Input
		if len(step.Inputs) > 0 {
			inputs, step.Inputs = step.Inputs[0], step.Inputs[1:]
		} else {
			inputs = r.scriptedInputs()
		}
		if err := r.step(inputs); err != nil {
			return err
		}
		reply := Reply{Hash: r.hash()}
		if r.tick == r.scenario.Ticks {
			reply.Inputs, reply.Warnings = r.played.Sum128().Bytes(), r.review.warnings()
		}
		s.send(reply)
	}
	return nil
}

func (s *server) state(hashOnly bool) error {
	state, err := s.run.state()
	if err != nil {
		return err
	}
	reply := Reply{Hash: state.Hash()}
	if !hashOnly {
		reply.Fields = state.Fields()
	}
	s.send(reply)
	return nil
}
