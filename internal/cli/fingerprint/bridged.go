package fingerprint

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/record/floatops"
	"github.com/samebits/samebits/internal/sys/printable"
)

// isBridged leaves any error to the parser of the other kind of file.
func (s savedFile) isBridged() bool {
	var head struct{ Format string }
	return json.Unmarshal(s.text, &head) == nil && head.Format == floatops.Format
}

func (s savedFile) parseBridged() (f floatops.Fingerprint, err error) {
	switch err := json.Unmarshal(s.text, &f); {
	case err != nil:
		return f, fmt.Errorf("%s: %w", s.path, err)
	case f.Format != floatops.Format:
		return f, fmt.Errorf("%s is not of a bridged game, as the other file is, and so has other operations. Save both with `samebits fingerprint --bridge`", s.path)
	case f.Version != floatops.Version:
		return f, fmt.Errorf("%s is of version %d, and this release knows version %d", s.path, f.Version, floatops.Version)
	}
	return f, nil
}

// compareBridged names the operations that differ. It admits nobody, since a sample of operations says too little of an engine.
func (c compareCmd) compareBridged(w io.Writer, first, second savedFile) error {
	a, errA := first.parseBridged()
	b, errB := second.parseBridged()
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	if c.Profile != floatprobe.Native {
		return errors.New("--profile is a promise of Go code: leave it out for bridged games")
	}
	compared := floatops.Compare(a, b)
	if compared.Same == nil && compared.Differing == nil {
		return errors.New("the two files have no operation in common")
	}
	word, verdict := color.GreenString("SAME"), error(nil)
	if compared.Differing != nil {
		word, verdict = color.RedString("DIFFER"), command.ErrFailed
	}
	fmt.Fprintln(w, word, printable.Line(c.A+" and "+c.B))
	row := func(name string, texts ...string) {
		if texts != nil {
			fmt.Fprintf(w, "  %-8s %s\n", name, printable.Line(strings.Join(texts, ", ")))
		}
	}
	row("peer", c.A+": "+a.Runtime)
	row("peer", c.B+": "+b.Runtime)
	row("differ", compared.Differing...)
	row("same", compared.Same...)
	row("one only", compared.Unshared...)
	return verdict
}
