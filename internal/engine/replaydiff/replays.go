package replaydiff

import (
	"context"
	"fmt"

	"github.com/samebits/samebits/internal/record/evidence"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/worker/trace"
)

// replayOnAll finds which side each worker agrees with. If one does not repeat itself, any agreement is
// chance, and so none counts.
func (d *comparison) replayOnAll(ctx context.Context, workers []*client.Worker) error {
	for _, w := range workers {
		outcome, err := d.replayOn(ctx, w)
		if err == nil && len(outcome.AgreesWith) == 0 && w.Interpret != nil {
			if w, err = w.Interpreted(ctx); err == nil {
				outcome, err = d.replayOn(ctx, w)
			}
		}
		if err != nil {
			return err
		}
		if outcome.DifferAt != nil {
			outcome.AgreesWith, outcome.Notes = []string{}, nil
			d.Cause, d.Replays, d.sides[0].local, d.sides[1].local = result.CauseUnrepeatable, []result.LocalReplay{outcome}, nil, nil
			return nil
		}
		d.Replays = append(d.Replays, outcome)
	}
	return nil
}

// A replayed recording has been played as far as a tick, or until it crashed.
type replayed struct {
	recording *evidence.Evidence
	until     int
	trace.Trace
	crash    *trace.Crash
	repeated bool
}

// replayOn holds a local run of each side's inputs against that side's hashes, as far as the two files
// part. Unless all three agree, it plays that run again and again.
func (d *comparison) replayOn(ctx context.Context, w *client.Worker) (result.LocalReplay, error) {
	outcome := result.LocalReplay{Target: w.Name, AgreesWith: []string{}, Label: w.Summary().Label()}
	_, until := d.sides[0].Hashes.Part(d.sides[1].Hashes)
	filesPart := until >= 0
	if !filesPart {
		until = min(d.sides[0].LastTick(), d.sides[1].LastTick())
	}
	var run replayed
	for i := range d.sides {
		s := &d.sides[i]
		recording, err := d.inputsOf(i, w)
		if err != nil {
			return outcome, err
		}
		at, _ := s.Hashes.Find(until)
		goal := s.Hashes[min(at, len(s.Hashes)-1)].Tick
		// One run serves both sides if it can.
		if last := min(goal, recording.Ticks); i == 0 || last != run.until || d.inputsMayDiffer(last) {
			run = replayed{recording: recording, until: last}
			run.Trace, err = w.Trace(ctx, recording.Match(), last)
			run.crash, _ = trace.AsCrash(err)
			if err != nil && run.crash == nil {
				return outcome, err
			}
		}
		_, parted := s.Hashes.Part(evidence.HashesOf(run.Trace))
		d.strayed = d.strayed || run.crash != nil || parted >= 0
		note := s.disagreement(sideNames[i], run, goal, w)
		if note != "" {
			outcome.Notes = append(outcome.Notes, note)
		} else {
			outcome.AgreesWith = append(outcome.AgreesWith, sideNames[i])
		}
		if note == "" && s.local == nil {
			s.local = &localRun{evidence.OfRun(run.recording.Match(), run.Trace), w}
		}
		if hung := run.crash != nil && run.crash.Kind == trace.Hung; run.repeated || hung || note == "" && !filesPart {
			continue
		}
		repeats, err := Repeat(ctx, w, run.recording.Match(), run.Trace, run.crash)
		run.repeated = true
		if outcome.Runs == 0 || repeats.Runs < outcome.Runs || repeats.DifferAt != nil {
			outcome.Repeats = repeats
		}
		if err != nil || repeats.DifferAt != nil {
			return outcome, err
		}
	}
	return outcome, nil
}

// inputsMayDiffer reports whether the two sides may have had different inputs by a tick.
func (d *comparison) inputsMayDiffer(by int) bool {
	a, b := d.sides[0], d.sides[1]
	return a.Scripted != b.Scripted && a.Playable() && b.Playable() || d.Inputs != nil && !d.Inputs.Same && d.Inputs.Tick <= by
}

// inputsOf returns a side's file, or the other's if it has no inputs.
func (d *comparison) inputsOf(side int, w *client.Worker) (*evidence.Evidence, error) {
	for _, e := range []*evidence.Evidence{d.sides[side].Evidence, d.sides[1-side].Evidence} {
		if e.Playable() {
			return e, e.CheckScenario(w)
		}
	}
	return nil, fmt.Errorf("neither %s nor %s has inputs to play: leave the package out", d.sides[0].Path, d.sides[1].Path)
}

// disagreement says why a run is not known to give a side's hashes as far as a tick, or is empty.
func (s side) disagreement(name string, run replayed, goal int, w *client.Worker) string {
	switch agreed, tick := s.Hashes.Part(evidence.HashesOf(run.Trace)); {
	case run.crash != nil:
		return fmt.Sprintf("on %s's inputs it fails at %v", name, run.crash)
	case tick >= 0:
		note := fmt.Sprintf("it parts from %s %s", name, report.Span(agreed, tick))
		if advice := pinningAdvice(s.Evidence, w); advice != "" {
			note += " (" + advice + ")"
		}
		return note
	case agreed < goal:
		return fmt.Sprintf("the inputs end before %s's tick %d", name, goal)
	}
	return ""
}
