package setup

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/samebits/samebits/internal/result"
)

// A journal remembers what files were like, so that a run can be undone or its changes listed.
type journal struct {
	files   []watched
	folders []string       // that were replaced whole
	steps   []func() error // each undoes one change; they run last to first
	scratch []string       // folders to remove at the end, either way
}

type watched struct {
	path    string
	existed bool
	before  []byte
}

// watch must come before anything writes a file, the go command included.
func (j *journal) watch(paths ...string) error {
	for _, path := range paths {
		file, err := readWatched(path)
		if err != nil {
			return err
		} else if slices.ContainsFunc(j.files, func(known watched) bool { return known.path == path }) {
			continue
		}
		j.files, j.steps = append(j.files, file), append(j.steps, file.restore)
	}
	return nil
}

func readWatched(path string) (watched, error) {
	before, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return watched{path: path}, nil
	}
	return watched{path, true, before}, err
}

func (w watched) restore() error {
	now, err := os.ReadFile(w.path)
	switch {
	case !w.existed && err == nil:
		return os.Remove(w.path)
	case w.existed && (err != nil || !bytes.Equal(now, w.before)):
		return os.WriteFile(w.path, w.before, 0o666)
	}
	return nil
}

// create writes a new file, and the folders above it. It leaves a file that is there alone.
func (j *journal) create(path string, data []byte) error {
	if err := j.makeFolder(filepath.Dir(path)); err != nil || exists(path) {
		return err
	}
	if err := j.watch(path); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

func (j *journal) makeFolder(dir string) error {
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		return nil
	}
	if err := j.makeFolder(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	j.steps = append(j.steps, func() error { return os.RemoveAll(dir) }) // with any scratch folder in it
	return nil
}

// beside returns a free name that can be renamed to dir. The go command does not look in there.
func (j *journal) beside(dir string) (string, error) {
	scratch, err := os.MkdirTemp(filepath.Dir(dir), ".samebits-")
	if err != nil {
		return "", err
	}
	j.scratch = append(j.scratch, scratch)
	return filepath.Join(scratch, filepath.Base(dir)), nil
}

// replaceFolder puts fresh, which has its name from beside, in the place of dir.
func (j *journal) replaceFolder(dir, fresh string) error {
	for _, move := range [][2]string{{dir, fresh + ".old"}, {fresh, dir}} {
		if err := os.Rename(move[0], move[1]); err != nil {
			return err
		}
		j.steps = append(j.steps, func() error { return os.Rename(move[1], move[0]) })
	}
	j.folders = append(j.folders, dir)
	return nil
}

// end keeps the changes, or undoes them after a failure.
func (j *journal) end(failure error) error {
	if failure == nil {
		return j.close()
	} else if stuck := j.undo(); stuck != nil {
		return fmt.Errorf("%w\nNot every change could be undone: %w", failure, stuck)
	}
	return fmt.Errorf("%w\nNothing was changed", failure)
}

func (j *journal) undo() error {
	var failures error
	for _, step := range slices.Backward(j.steps) {
		failures = errors.Join(failures, step())
	}
	if failures != nil {
		return failures // a scratch folder may hold the only copy of something
	}
	return j.close()
}

func (j *journal) close() (err error) {
	for _, dir := range j.scratch {
		err = errors.Join(err, os.RemoveAll(dir))
	}
	return err
}

// finish gives files the CRLF line ends back that the go command takes away, and lists the changes
// by their paths from dir.
func (j *journal) finish(dir string) ([]result.SetupFile, error) {
	var changes []result.SetupFile
	for _, file := range j.files {
		now, err := os.ReadFile(file.path)
		if errors.Is(err, os.ErrNotExist) {
			continue
		}
		change := result.SetupFile{Path: relative(dir, file.path), Created: !file.existed}
		same := file.existed && bytes.Equal(withLF(now), withLF(file.before))
		switch {
		case err != nil:
		case same:
			err = file.restore()
		case bytes.Contains(file.before, crlf):
			err = os.WriteFile(file.path, bytes.ReplaceAll(withLF(now), lf, crlf), 0o666)
		}
		if err != nil {
			return nil, err
		}
		if file.existed {
			change.Removed, change.Added = compareLines(file.path, file.before, now)
		}
		if !same {
			changes = append(changes, change)
		}
	}
	for _, folder := range j.folders {
		changes = append(changes, result.SetupFile{Path: relative(dir, folder)})
	}
	return changes, nil
}

var lf, crlf = []byte("\n"), []byte("\r\n")

func withLF(text []byte) []byte { return bytes.ReplaceAll(text, crlf, lf) }
