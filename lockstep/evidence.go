package lockstep

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// evidence is a peer's two files, named as in skirmish-20260102-150405-player1.replay.
type evidence struct {
	stem   string
	replay *os.File
}

// newEvidence gives the config a file to record in, if it has none.
func newEvidence(dir string, c *Config) (evidence, error) {
	name := fmt.Sprintf("%s-%s-player%d", c.Scenario.Name, time.Now().UTC().Format("20060102-150405"), c.Player)
	e := evidence{stem: filepath.Join(dir, name)}
	err := os.MkdirAll(filepath.Dir(e.stem), 0o777)
	if err == nil && c.Replay == nil {
		e.replay, err = e.create(".replay")
		c.Replay = e.replay
	}
	return e, err
}

// create numbers the name if it is taken.
func (e evidence) create(suffix string) (*os.File, error) {
	for n, path := 2, e.stem+suffix; ; n, path = n+1, fmt.Sprintf("%s-%d%s", e.stem, n, suffix) {
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if !errors.Is(err, fs.ErrExist) {
			return file, err
		}
	}
}

func (e evidence) writeReport(r *Report) (path string, err error) {
	file, err := e.create(".report.json")
	if err == nil {
		err = errors.Join(r.Write(file), file.Close())
	}
	if err != nil {
		return "", fmt.Errorf("writing the report: %w", err)
	}
	return file.Name(), nil
}

func (e evidence) replayPath() string {
	if e.replay == nil {
		return ""
	}
	return e.replay.Name()
}

func (e evidence) close() error {
	if e.replay == nil {
		return nil
	}
	return e.replay.Close()
}
