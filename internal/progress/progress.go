// Package progress shows how far a command has come: a bar on a terminal, plain lines elsewhere.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/samebits/samebits/internal/printable"
)

// Meter counts finished steps. It is safe for concurrent use, and a nil Meter shows nothing.
type Meter struct {
	mutex sync.Mutex
	out   io.Writer
	bar   *progressbar.ProgressBar // nil unless out is a terminal
	steps int
}

// New returns a meter that writes to out.
func New(out io.Writer) *Meter {
	m := &Meter{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) && os.Getenv("CI") == "" {
		m.bar = progressbar.NewOptions(1, progressbar.OptionSetWriter(out), progressbar.OptionSetWidth(20),
			progressbar.OptionShowDescriptionAtLineEnd(), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish())
	}
	return m
}

// Expect adds steps to the total.
func (m *Meter) Expect(steps int) {
	m.locked(func() {
		if m.steps += steps; m.bar != nil {
			m.bar.ChangeMax(m.steps + 1) // a full bar would stop drawing
		}
	})
}

// Begin announces a step, and returns the function to call when it is done.
func (m *Meter) Begin(step string) (done func()) {
	step, start := printable.Line(step), time.Now()
	m.locked(func() {
		if m.bar != nil {
			m.bar.Describe(step)
		}
	})
	return func() {
		m.locked(func() {
			if m.bar != nil {
				_ = m.bar.Add(1)
				return
			}
			fmt.Fprintf(m.out, "%s (%.1fs)\n", step, time.Since(start).Seconds())
		})
	}
}

// Clear takes the bar off the screen, so that results can follow.
func (m *Meter) Clear() {
	m.locked(func() {
		if m.bar != nil {
			_ = m.bar.Clear()
		}
	})
}

func (m *Meter) locked(do func()) {
	if m != nil {
		m.mutex.Lock()
		defer m.mutex.Unlock()
		do()
	}
}
