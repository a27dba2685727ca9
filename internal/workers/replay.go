package workers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/replay"
)

// doReplay waits for a job's outcome. Each reply before it moves on by one from the tick that is being played.
func (s *Session) doReplay(job worker.Replay, tick int) (worker.Replayed, error) {
	s.send(worker.Request{Replay: &job})
	for patience := s.timeout + startAllowance; ; tick, patience = tick+1, s.timeout {
		reply, err := s.receive(tick, patience)
		if crash, ok := AsCrash(err); ok {
			crash.What = strings.TrimPrefix(crash.What, fmt.Sprintf("tick %d: ", tick))
		}
		if err != nil {
			return worker.Replayed{}, err
		}
		if reply.Replayed != nil {
			return *reply.Replayed, nil
		}
	}
}

// Record plays a scenario's script into a replay.
func (w *Worker) Record(ctx context.Context, sc worker.Scenario, hashEvery int, build string) (worker.Replayed, error) {
	s, err := w.Play(ctx, worker.Start{Scenario: sc}, 0)
	if err != nil {
		return worker.Replayed{}, err
	}
	defer s.Close()
	return s.doReplay(worker.Replay{Record: true, HashEvery: hashEvery, Build: build}, 1)
}

// Verify runs replay.Verify on the worker's target. A recording that is cut off is verified as far as it goes.
func (w *Worker) Verify(ctx context.Context, recording []byte) (worker.Replayed, error) {
	s, err := w.connect(ctx, nil)
	if err != nil {
		return worker.Replayed{}, err
	}
	defer s.Close()
	return s.doReplay(worker.Replay{Verify: recording}, 0)
}

// Follow plays a recording's inputs as far as a tick, or as far as it has them, and pays no heed to its
// hashes. The caller must close the session. After an error there is nothing to close.
func (w *Worker) Follow(ctx context.Context, recording []byte, until int) (*Session, error) {
	reader, err := replay.NewReader(bytes.NewReader(recording))
	if err != nil {
		return nil, err
	}
	h := reader.Header()
	s, err := w.Play(ctx, worker.Start{Scenario: worker.Scenario{Name: h.Scenario, Seed: h.Seed, Players: h.Players, Ticks: until}}, 0)
	if err != nil {
		return nil, err
	}
	for {
		batch, err := nextInputs(reader, until-s.Tick())
		if err == nil && len(batch) == 0 {
			return s, nil
		}
		if err == nil {
			s.Ask(worker.Step{Until: s.Tick() + len(batch), Inputs: batch})
			err = s.Await()
		}
		if err != nil {
			s.Close()
			return nil, err
		}
	}
}

func nextInputs(reader *replay.Reader, most int) ([][]sim.Input, error) {
	const batchBytes = 64 << 10
	var batch [][]sim.Input
	for size := 0; len(batch) < most && size < batchBytes; {
		tick, err := reader.Next()
		if errors.Is(err, io.EOF) || errors.Is(err, replay.ErrCut) {
			break
		} else if err != nil {
			return nil, err
		}
		batch = append(batch, tick.Inputs)
		for _, input := range tick.Inputs {
			size += 1 + len(input)
		}
	}
	return batch, nil
}

// Snapshot returns the file of a snapshot at the current tick.
func (s *Session) Snapshot() ([]byte, error) {
	outcome, err := s.doReplay(worker.Replay{Snapshot: true}, s.Tick())
	return outcome.File, err
}
