package evidence

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/shipped/goldenfile"
	"github.com/samebits/samebits/internal/sys/textfile"
)

// RecordExtension ends the name of a record's file.
const RecordExtension = ".record.json"

const (
	recordFormat  = "samebits record"
	recordVersion = 1
)

// Record is the file that keeps what one check has found on one machine, to be merged with those of others.
type Record struct {
	Format  string `json:"format"`
	Version int    `json:"version"`

	Machine string `json:"machine"`          // a digest of its name
	Owner   string `json:"owner,omitempty"`  // the subject, as its goldens name it
	Source  string `json:"source,omitempty"` // the digest of the subject's code
	Shard   int    `json:"shard,omitempty"`
	Shards  int    `json:"shards,omitempty"`
	// Update and Explain are those commands for the subject.
	Update  string `json:"update"`
	Explain string `json:"explain,omitempty"`

	Report result.Report `json:"report"`
	Runs   []RecordedRun `json:"runs"`

	Path string `json:"-"`
}

// RecordedRun is a match as some of a machine's targets have played it, all with the same hashes.
type RecordedRun struct {
	Targets      []string `json:"targets"`
	Replay       string   `json:"replay,omitempty"`       // the file of its inputs, if they were not the script's
	Inconclusive bool     `json:"inconclusive,omitempty"` // it is of a test that failed

	Hashes      goldenfile.Golden      `json:"hashes"`
	Fingerprint floatprobe.Fingerprint `json:"fingerprint,omitzero"` // of the first target
	States      []BundleTick           `json:"states"`
}

// Text returns the file's contents.
func (r Record) Text() ([]byte, error) {
	r.Format, r.Version = recordFormat, recordVersion
	return json.Marshal(r)
}

// LoadRecord reads a record, and checks all of it.
func LoadRecord(path string) (*Record, error) {
	text, err := textfile.Read(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	r, err := parseRecord(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.Path = path
	return r, nil
}

func parseRecord(text []byte) (*Record, error) {
	var r Record
	// Unmarshal goes on past a value of the wrong type, so a later version is still recognised.
	err := json.Unmarshal(text, &r)
	switch {
	case goldenfile.HasConflict(text):
		return nil, goldenfile.ErrConflict
	case r.Format == recordFormat && r.Version > recordVersion:
		return nil, fmt.Errorf("it is a version %d record, and this samebits reads version %d: upgrade it", r.Version, recordVersion)
	case err != nil:
		return nil, fmt.Errorf("the record is cut short or damaged: %w", err)
	case r.Format != recordFormat:
		return nil, fmt.Errorf(`it is not a samebits record: its "format" is %.60q`, r.Format)
	case len(r.Report.Results) == 0 || len(r.Report.Targets) == 0 || r.Report.Origin.System == "":
		return nil, errors.New("the record is damaged: it has no report")
	case r.Shards < 0 || r.Shards > math.MaxUint16 || r.Shard > r.Shards || r.Shard < min(r.Shards, 1):
		return nil, fmt.Errorf("the record is damaged: it is of shard %d/%d", r.Shard, r.Shards)
	}
	for _, found := range r.Report.Results {
		if !slices.Contains([]result.Status{result.Pass, result.Fail, result.Skip}, found.Status) {
			return nil, fmt.Errorf("the record is damaged: one of its results has the status %.20q", found.Status)
		}
	}
	for _, run := range r.Runs {
		if run.Hashes.Marks == nil || len(run.Targets) == 0 {
			return nil, errors.New("the record is damaged: one of its runs has no hashes or no target")
		}
		if err := checkTicks(run.States, run.Hashes.Ticks); err != nil {
			return nil, fmt.Errorf("the record is damaged: %w", err)
		}
	}
	return &r, nil
}

// Judged returns how the golden has judged one of the record's runs, or the zero Result if it has not.
func (r *Record) Judged(run RecordedRun) result.Result {
	for _, judged := range r.Report.Results {
		if judged.Check == result.Golden && judged.Scenario == run.Hashes.Scenario && judged.Seed == run.Hashes.Seed &&
			run.Replay == "" && slices.Contains(run.Targets, judged.Target) {
			return judged
		}
	}
	return result.Result{}
}

// Suspect returns the index of the run that stands for the record in diff and explain: the first that misses its
// golden, or else the first of a script. It is -1 if there is none.
func (r *Record) Suspect() int {
	if at := slices.IndexFunc(r.Runs, func(run RecordedRun) bool { return r.Judged(run).Tick != nil }); at >= 0 {
		return at
	}
	return slices.IndexFunc(r.Runs, func(run RecordedRun) bool { return run.Replay == "" })
}

// Evidence returns that of the run.
func (run RecordedRun) Evidence() *Evidence {
	e := OfGolden(run.Hashes)
	e.Kind, e.Fingerprint = result.KindRecord, run.Fingerprint
	e.addStates(run.States)
	return e
}

func parseRecordAsEvidence(text []byte) (*Evidence, error) {
	r, err := parseRecord(text)
	if err != nil {
		return nil, err
	}
	if r.Suspect() < 0 {
		return nil, errors.New("no match got to its end on the machine of this record: samebits merge shows its failures")
	}
	e := r.Runs[r.Suspect()].Evidence()
	e.Origin = r.Report.Origin
	return e, nil
}
