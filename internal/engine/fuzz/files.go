package fuzz

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/samebits/samebits/internal/record/evidence"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/subject"
	"github.com/samebits/samebits/internal/sys/wholefile"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/replay"
)

// mostInCorpus bounds a scenario's corpus, since check plays each of its replays on every target.
const mostInCorpus = 200

// readMatch stops before a tick that would take it past some number of inputs.
func readMatch(file *evidence.Evidence, mostInputs int) (protocol.Match, error) {
	m := protocol.Match{Seed: file.Seed, Settings: file.Settings, Players: file.Players}
	reader, err := replay.NewReader(bytes.NewReader(file.Recording.File()))
	for err == nil && m.Ticks() < min(file.Ticks, mostInputs/m.Players) {
		var tick replay.Tick
		tick, err = reader.Next()
		m.Inputs = append(m.Inputs, tick.Inputs...)
	}
	return m, err
}

// encode writes a replay with the hashes of a run, and zeros where that has none.
func encode(header replay.Header, m protocol.Match, played trace.Trace) ([]byte, error) {
	hash := func(tick int) (hash sim.Hash) {
		if tick < len(played.Digests) {
			hash = played.Digests[tick].Hash
		}
		return hash
	}
	var file bytes.Buffer
	header.Seed, header.Settings, header.Players, header.Start = m.Seed, m.Settings, m.Players, hash(0)
	writer, err := replay.NewWriter(&file, header)
	for tick := 1; tick <= m.Ticks() && err == nil; tick++ {
		err = writer.Record(m.Between(tick-1, tick), hash(tick))
	}
	if err == nil {
		err = writer.Close()
	}
	return file.Bytes(), err
}

// asScenario returns a match as any worker plays it.
func (c *campaign) asScenario(m protocol.Match) (protocol.Scenario, error) {
	file, err := encode(replay.Header{Scenario: c.Name}, m, trace.Trace{})
	sc := c.Scenario
	sc.Seed, sc.Ticks, sc.Players, sc.Recording = m.Seed, m.Ticks(), m.Players, protocol.NewRecording(file)
	return sc, err
}

// writeReplay saves a match with the host's hashes up to a tick. Its path is the prefix and a hash of its seed and inputs.
func (c *campaign) writeReplay(ctx context.Context, prefix string, header replay.Header, m protocol.Match, until int) (path string, err error) {
	sc, err := c.asScenario(m)
	if err != nil {
		return "", err
	}
	played, err := c.Host.Trace(ctx, sc, until)
	if _, crashed := trace.AsCrash(err); err != nil && !crashed {
		return "", err
	}
	header.Scenario = c.Name
	file, err := encode(header, m, played)
	if err != nil {
		return "", err
	}
	path = fmt.Sprintf("%s%012x.replay", prefix, xxh3.Hash(sc.Recording.File())>>16)
	return path, wholefile.Write(path, file)
}

// ownName matches the files that fuzz has put into a corpus. It removes no others.
var ownName = regexp.MustCompile(`^[0-9a-f]{12}\.replay$`)

// saveCorpus writes the entries that are worth keeping, and removes the files that better ones have replaced.
func (c *campaign) saveCorpus(ctx context.Context) (err error) {
	var kept []string
	candidates := c.pool.worthKeeping()
	for _, entry := range candidates[:min(len(candidates), mostInCorpus)] {
		if path, saved := c.fileOf[entry.ID]; saved {
			kept = append(kept, path)
			continue
		}
		if passed, judged := c.passed[entry.ID]; judged && !passed {
			continue
		}
		hashUntil := entry.Ticks()
		if entry.Crash != nil { // An interrupt has left it unjudged, and playing it might hang.
			hashUntil = 0
		}
		path, err := c.writeReplay(ctx, c.CorpusDir(c.Name)+string(filepath.Separator), replay.Header{}, entry.Match, hashUntil)
		if err != nil {
			return err
		}
		kept = append(kept, path)
	}
	c.stats.Kept = len(kept)
	// A file that the pool had no room for, or that a crash has cut short, may still be the best at some goal.
	if c.pool.overflowed || c.corpusCrashes {
		return nil
	}
	for _, path := range c.corpusFiles {
		if !slices.Contains(kept, path) && ownName.MatchString(filepath.Base(path)) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

// scenarioSnippet is the code that makes a scenario of a find. It takes the file's name, and that of the scenario.
const scenarioSnippet = "//go:embed testdata/%s.replay\nvar found []byte\n\n" +
	"scenario, err := replay.Scenario(%[1]q, base, found) // in Scenarios, where base is %[2]s"

// saveFind writes a match as a replay, and returns its failures as those of that file.
func (c *campaign) saveFind(ctx context.Context, m protocol.Match, failures []result.Outcome) (saved find, err error) {
	until := m.Ticks()
	if first := failures[0]; crashKind(first) == trace.Hung && first.Check == result.Run { // Playing that tick would hang again.
		until = min(until, *first.Failure.Tick-1)
	}
	otherSettings := m.Settings != nil && !bytes.Equal(m.Settings, c.Host.Settings[c.Name])
	if m.Settings == nil { // Unlike the corpus, a find must not follow a later change of the scenario's settings.
		m.Settings = c.Host.Settings[c.Name]
	}
	stem := fmt.Sprintf("%.51s-", c.Name) // The file's name must be short enough to name a scenario.
	path, err := c.writeReplay(ctx, filepath.Join(c.Out, stem), replay.Header{HashEvery: 1, Fingerprint: c.Host.Fingerprint}, m, until)
	name := strings.TrimSuffix(filepath.Base(path), ".replay")
	_, prebuilt := c.Commands.Subject.Lacks[subject.Rebuild] // A bridged game has no Go code to add to.
	for _, o := range failures {
		o.Replay, o.Failure = path, new(*o.Failure)
		o.Failure.Command = c.Commands.Repeat(o)
		if !prebuilt {
			o.Failure.AsScenario = fmt.Sprintf(scenarioSnippet, name, c.Name)
		}
		switch {
		case otherSettings:
			o.Message += fmt.Sprintf("\nIt takes other settings than the scenario's: %.200q. If the game can't play them, have NewWith return an error.", m.Settings)
		case o.Check == result.Run && prebuilt:
			o.Message += "\nA peer could send these inputs. If none should, have the game's step ignore them."
		case o.Check == result.Run:
			o.Message += "\nA peer could send these inputs. If none could, say so with the scenario's LegalInput."
		}
		o.Message = strings.TrimPrefix(o.Message, "\n")
		saved = append(saved, o)
	}
	return saved, err
}
