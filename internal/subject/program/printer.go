package program

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/samebits/samebits/internal/launch"
	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim"
)

// A printer is the adapter for a program. Its state is the lines of one tick, and at the end how it exited.
type printer struct {
	*lines
	size   extent
	inputs sim.Hash
	failed error

	count int      // of the lines so far
	shown []string // the last of them
	// rest is a digest of all that a run prints beyond the scenario's last tick, so that nothing goes unseen.
	rest *xxh3.Hasher
	exit *launch.Exit
}

func (p *printer) Step(tick int, _ []sim.Input) {
	p.shown = p.shown[:0]
	for len(p.shown) < p.size.linesPerTick() && p.next() {
		p.count, p.shown = p.count+1, append(p.shown, string(p.line))
	}
	if len(p.shown) == p.size.linesPerTick() && tick < p.size.ticks() {
		return
	}
	for p.next() {
		if p.rest == nil {
			p.rest = xxh3.New()
		}
		fmt.Fprintf(p.rest, "%s\n", p.line)
	}
	exit, err := p.end()
	p.exit, p.failed = &exit, err
}

func (p *printer) State(w *sim.Writer) {
	w.Begin("line")
	for i, line := range p.shown {
		w.BeginIndex(p.count - len(p.shown) + i + 1)
		w.String("text", line)
		w.End()
	}
	if p.exit != nil && len(p.shown) < p.size.linesPerTick() {
		// Beside a run that prints on, this shows the line that is missing.
		w.BeginIndex(p.count + 1)
		w.Value("text", nil)
		w.End()
	}
	w.End()
	if p.rest != nil {
		w.String("further lines", fmt.Sprintf("digest %016x", p.rest.Sum64()))
	}
	if p.exit != nil && p.exit.Signal != "" {
		w.String("exit", p.exit.Signal)
	} else if p.exit != nil {
		w.Int("exit", p.exit.Code)
	}
}

func (p *printer) Err() error { return p.failed }

func (*printer) Unsupported() string { return "" }

// complaint says how a program that failed has ended, and is empty for any other.
func (p *printer) complaint() string {
	if p.exit == nil || p.exit.Code == 0 {
		return ""
	}
	return "it " + p.exit.String()
}

func (p *printer) Ending() protocol.Ending {
	ending := protocol.Ending{Inputs: p.inputs}
	if complaint := p.complaint(); complaint != "" {
		ending.Warnings = []string{"a program that fails may fail alike everywhere, and on the host " + complaint}
	}
	return ending
}

// Present follows each line with its numbers. The hash covers only the text, which is cheaper and holds them all.
func (p *printer) Present(state *trace.State) {
	var fields []sim.Field
	for _, field := range state.Fields {
		fields = append(fields, field)
		if line, isLine := strings.CutSuffix(field.Path, ".text"); isLine {
			text, _ := strconv.Unquote(field.Value.String())
			found, _ := sim.Capture(numbers{line, text}) // numbers can always be hashed
			fields = append(fields, found.Fields()...)
		}
	}
	state.Fields, state.Printed, state.Remark = fields, true, p.complaint()
}

// numbers writes those in a line of text, counted from 1.
type numbers struct{ path, text string }

// A unit may follow a number. If more digits do, it is part of a name or a hash.
var number = regexp.MustCompile(`([-+]?\b\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)(\w*)`)

func (numbers) Step(int, []sim.Input) {}

func (n numbers) State(w *sim.Writer) {
	count := 0
	for _, match := range number.FindAllStringSubmatch(n.text, -1) {
		if strings.ContainsAny(match[2], "0123456789") {
			continue
		}
		count++
		name := fmt.Sprintf("%s.number[%d]", n.path, count)
		if whole, err := strconv.ParseInt(match[1], 10, 64); err == nil {
			w.Int64(name, whole)
		} else if natural, err := strconv.ParseUint(match[1], 10, 64); err == nil {
			w.Uint64(name, natural)
		} else {
			value, _ := strconv.ParseFloat(match[1], 64) // one out of range is infinite
			w.Float64(name, value)
		}
	}
}
