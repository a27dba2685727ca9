package lockstep

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/replay"
)

const (
	reportFormat  = "samebits desync report"
	reportVersion = 1
	maxReportSize = 512 << 20
)

// Report is one peer's evidence of how a match went wrong.
type Report struct {
	Player      int                    `json:"player"`
	Error       string                 `json:"error,omitempty"` // why the session ended
	Desync      *DesyncError           `json:"desync,omitempty"`
	Build       string                 `json:"build"`
	Fingerprint floatprobe.Fingerprint `json:"fingerprint"`
	Replay      []byte                 `json:"replay"` // the match so far, for package replay
	// States are those of the latest ticks, in order. After a desync they reach back to the last tick that
	// agreed. They have no saved bytes to restore.
	States []replay.Snapshot `json:"states,omitempty"`
	Log    Log               `json:"log,omitempty"`
}

// Replay returns the match so far, for package replay. It is complete once the session has ended. It is read
// back from [Config.Replay] or the file of [Connect], if there is one, and then fails once that is closed.
func (s *Session) Replay() ([]byte, error) {
	recorded, err := s.recorder.replay(!s.ended)
	if err != nil {
		err = fmt.Errorf("reading the replay back: %w", err)
	}
	return recorded, err
}

// Report returns the evidence as it stands. Write it when [Session.Err] is a [*DesyncError].
func (s *Session) Report() *Report {
	c := &s.config
	r := &Report{Player: c.Player, Build: c.Hello.Build, Fingerprint: c.Hello.Fingerprint, Log: s.Log()}
	if s.disputed {
		r.Desync = s.desync()
	}
	var err error
	r.Replay, err = s.Replay()
	if err = errors.Join(s.err, err); err != nil {
		r.Error = err.Error()
	}
	for _, kept := range s.recorder.states {
		if kept.hash != (sim.Hash{}) {
			r.States = append(r.States, replay.Snapshot{
				Scenario: c.Scenario.Name, Seed: c.Scenario.Seed, Tick: kept.tick, Hash: kept.hash,
				StateHash: kept.state.Hash(), Fields: kept.state.Fields(),
			})
		}
	}
	slices.SortFunc(r.States, func(a, b replay.Snapshot) int { return cmp.Compare(a.Tick, b.Tick) })
	return r
}

type reportFile struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
	Report
}

// Write writes the report as JSON, with one field or event on each line. It leaves out the latest states
// if the file would pass the limit of [ReadReport].
func (r *Report) Write(w io.Writer) error {
	file := reportFile{reportFormat, reportVersion, *r}
	file.States, file.Log = nil, nil
	head, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	text := bytes.NewBuffer(bytes.TrimSuffix(head, []byte("\n}")))
	text.WriteString(",\n  \"log\": [\n")
	for i, event := range r.Log {
		if i > 0 {
			text.Truncate(text.Len() - 1)
			text.WriteString(",\n")
		}
		text.WriteString("    ")
		if err := json.NewEncoder(text).Encode(event); err != nil {
			return err
		}
	}
	text.WriteString("  ],\n  \"states\": [\n")
	const tail = "]\n}\n"
	for i, state := range r.States {
		before := text.Len()
		if i > 0 {
			text.WriteByte(',')
		}
		if state.Write(text) != nil || text.Len()+len(tail) > maxReportSize {
			text.Truncate(before)
			break
		}
	}
	text.WriteString(tail)
	_, err = text.WriteTo(w)
	return err
}

// ReadReport reads what [Report.Write] wrote, as UTF-8 of up to 512 MiB.
func ReadReport(r io.Reader) (*Report, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxReportSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > maxReportSize {
		return nil, fmt.Errorf("the report is larger than the limit of %d MiB", maxReportSize>>20)
	}
	var file struct {
		reportFile
		// These hide the report's own.
		States shortList[replay.Snapshot] `json:"states"`
		Log    shortList[Event]           `json:"log"`
	}
	// Unmarshal goes on past a value of the wrong type, so a later version is still recognised.
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &file)
	switch {
	case file.Format == reportFormat && file.Version != reportVersion && (err == nil || file.Version != 0):
		return nil, fmt.Errorf("the report has version %d, and this release of samebits reads version %d", file.Version, reportVersion)
	case err != nil:
		return nil, fmt.Errorf("not a valid desync report in UTF-8 JSON: %w", err)
	case file.Format != reportFormat:
		return nil, fmt.Errorf(`not a desync report: its "format" is not %q`, reportFormat)
	}
	for i, state := range file.States {
		if state.Tick < 0 || state.Fields == nil || state.Hash == (sim.Hash{}) || i > 0 && state.Tick != file.States[i-1].Tick+1 {
			return nil, fmt.Errorf("the report's state of tick %d is out of order, or lacks its hash or fields", state.Tick)
		}
	}
	file.Report.States, file.Report.Log = file.States, Log(file.Log)
	return &file.Report, nil
}

// A shortList has no more entries than a session writes. In memory, an entry takes many times the three
// bytes that it can take in a file.
type shortList[T any] []T

// UnmarshalJSON stops at the first entry too many.
func (l *shortList[T]) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if start, err := decoder.Token(); err != nil || start != nil && start != json.Delim('[') {
		return errors.New(`its "states" or "log" is not a list`)
	}
	for *l = nil; decoder.More(); {
		if len(*l) == logSize {
			return fmt.Errorf("it has more states or events than the limit of %d", logSize)
		}
		var entry T
		if err := decoder.Decode(&entry); err != nil {
			return err
		}
		*l = append(*l, entry)
	}
	return nil
}
