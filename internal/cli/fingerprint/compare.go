package fingerprint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/sys/textfile"
)

const maxFileSize = 64 << 10

type compareCmd struct {
	A string `arg:"" help:"A file written by fingerprint --json, or by samebits fingerprint --bridge."`
	B string `arg:"" help:"Another."`
	profileFlag
}

func (compareCmd) Help() string {
	return "Example:\n\n\tfingerprint compare mine.json theirs.json --profile ieee"
}

func (c compareCmd) Run(streams command.Streams) error {
	first, errA := readSaved(c.A)
	second, errB := readSaved(c.B)
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	if first.isBridged() || second.isBridged() {
		return c.compareBridged(streams.Out, first, second)
	}
	a, errA := first.parse()
	b, errB := second.parse()
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	v := verdict{
		subject: c.A + " and " + c.B,
		profile: c.Profile,
		peers:   []peer{{c.A, a}, {c.B, b}},
		err:     floatprobe.Compare(a, b, c.Profile),
	}
	return v.print(streams.Out)
}

// A savedFile is read only once, since it may be a pipe.
type savedFile struct {
	path string
	text []byte
}

func readSaved(path string) (savedFile, error) {
	text, err := textfile.Read(path, maxFileSize)
	return savedFile{path, text}, err
}

func (s savedFile) parse() (f floatprobe.Fingerprint, err error) {
	err = json.Unmarshal(s.text, &f)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("not JSON at byte %d (%w), or its encoding is neither UTF-8 nor UTF-16 with a byte-order mark", syntax.Offset, err)
	} else if err == nil && f.Version <= 0 {
		err = errors.New(`not a fingerprint: it has no "version"`)
	}
	if err != nil {
		return f, fmt.Errorf("%s: %w\nSave one with `fingerprint --json > FILE`", s.path, err)
	}
	return f, nil
}
