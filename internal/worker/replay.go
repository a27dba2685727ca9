package worker

import (
	"bytes"
	"errors"
	"slices"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/replay"
)

// Replay asks for one job of package replay. Each tick that is played gets an empty reply, so that a hang
// can be placed, and the last reply has the outcome.
type Replay struct {
	// Record plays on to the end of a match that has just started. HashEvery and Build go into the header.
	Record    bool   `json:"record,omitempty"`
	HashEvery int    `json:"hashEvery,omitempty"`
	Build     string `json:"build,omitempty"`

	Verify   []byte `json:"verify,omitempty"`   // a recording; no match needs to have started
	Snapshot bool   `json:"snapshot,omitempty"` // of the current tick
}

// Replayed is the outcome of a [Replay].
type Replayed struct {
	File     []byte                `json:"file,omitempty"` // a recording or a snapshot
	Ticks    int                   `json:"ticks"`
	Digest   replay.Digest         `json:"digest,omitzero"`
	Mismatch *replay.MismatchError `json:"mismatch,omitempty"`
}

func (s *server) replay(job Replay) (err error) {
	var outcome Replayed
	switch {
	case job.Verify != nil:
		outcome, err = s.verify(job.Verify)
	case s.run == nil || s.run.match == nil:
		err = errors.New("no match has started")
	case job.Record:
		outcome, err = s.record(job)
	case job.Snapshot:
		outcome, err = s.run.snapshot()
	}
	if err == nil {
		s.send(Reply{Replayed: &outcome})
	}
	return err
}

func (s *server) record(job Replay) (Replayed, error) {
	var file bytes.Buffer
	sc, match := s.run.scenario, s.run.match
	writer, err := replay.NewWriter(&file, replay.Header{
		Scenario: sc.Name, Seed: sc.Seed, Players: sc.Players, Start: match.Hash(),
		HashEvery: job.HashEvery, Build: job.Build, Fingerprint: floatprobe.Take(),
	})
	if err != nil {
		return Replayed{}, err
	}
	for match.Tick() < sc.Ticks && s.broken == nil {
		inputs := sc.Inputs(match.Tick() + 1)
		// Step may change what it is given.
		played := slices.Clone(inputs)
		for i := range inputs {
			inputs[i] = slices.Clone(inputs[i])
		}
		if err := s.run.step(played); err != nil {
			return Replayed{}, err
		}
		if err := writer.Record(inputs, match.Hash()); err != nil {
			return Replayed{}, err
		}
		s.send(Reply{})
	}
	final, err := match.State()
	if err = errors.Join(err, writer.Close()); err != nil {
		return Replayed{}, err
	}
	return Replayed{File: file.Bytes(), Ticks: match.Tick(), Digest: writer.Digest(final)}, nil
}

// announcing replies as each tick begins.
type announcing struct {
	sim.Simulation
	server *server
}

func (a announcing) Step(tick int, inputs []sim.Input) {
	a.server.send(Reply{})
	a.Simulation.Step(tick, inputs)
}

func (s *server) verify(recording []byte) (Replayed, error) {
	reader, err := replay.NewReader(bytes.NewReader(recording))
	if err != nil {
		return Replayed{}, err
	}
	sc, err := s.scenario(reader.Header().Scenario)
	if err != nil {
		return Replayed{}, err
	}
	result, err := replay.Verify(bytes.NewReader(recording), sim.Scenario{Name: sc.Name, New: func(seed uint64) sim.Simulation {
		return announcing{sc.New(seed), s}
	}})
	mismatch, _ := errors.AsType[*replay.MismatchError](err)
	if mismatch != nil || errors.Is(err, replay.ErrCut) {
		err = nil
	}
	return Replayed{Ticks: result.Ticks, Digest: result.Digest, Mismatch: mismatch}, err
}

func (r *run) snapshot() (Replayed, error) {
	snapshot, err := replay.TakeSnapshot(r.scenario, r.match)
	if err != nil {
		return Replayed{}, err
	}
	var file bytes.Buffer
	err = snapshot.Write(&file)
	return Replayed{File: file.Bytes(), Ticks: r.tick}, err
}
