package explain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/memo"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/toolchain/bisect"
	"github.com/samebits/samebits/internal/toolchain/pin"
	"github.com/samebits/samebits/internal/vet"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/internal/workers"
	"github.com/samebits/samebits/sim"
)

// A lab builds and plays what the inquiries into one report need, each thing once.
type lab struct {
	*check.Checker
	report *result.Report
	past   *past // nil without --against

	played  memo.Table[workers.Trace]
	vetted  memo.Table[[]vet.Finding]
	guilty  []bisect.Line // found so far; the likeliest suspects for the next failure
	scratch string
}

// A side is one of two that are compared.
type side struct {
	target.Target
	toolchain string // empty for the usual one
}

func (s side) String() string { return strings.TrimSpace(s.Name + " " + s.toolchain) }

var pinned = workers.Pinned(true).Switches

func withLab(ctx context.Context, checker *check.Checker, report *result.Report, against string, do func(*lab) error) (err error) {
	l := &lab{Checker: checker, report: report}
	if l.scratch, err = os.MkdirTemp("", "samebits-explain-"); err != nil {
		return err
	}
	defer func() {
		if err = errors.Join(err, os.RemoveAll(l.scratch)); l.past != nil {
			err = errors.Join(err, l.past.close())
		}
	}()
	if against != "" {
		if err := l.openPast(ctx, against); err != nil {
			return fmt.Errorf("--against %s: %w", against, err)
		}
	}
	return do(l)
}

func (l *lab) host() side { return side{Target: l.Host.Plan.Target} }

// mode returns the switches of the run that is being explained.
func (l *lab) mode() pin.Switches { return workers.Pinned(l.Pinned).Switches }

func (l *lab) canRun(s side) bool { return l.Package.Host.Plan(s.Target).Runner != "" }

// witnesses returns the targets that were checked, then those of the others named that can run here.
func (l *lab) witnesses(others ...string) []side {
	var names []string
	for _, t := range l.report.Targets {
		names = append(names, t.Name)
	}
	var sides []side
	for _, name := range append(names, others...) {
		if s, err := named(name); err == nil && l.canRun(s) && !slices.Contains(sides, s) {
			sides = append(sides, s)
		}
	}
	return sides
}

func (l *lab) worker(ctx context.Context, s side, switches pin.Switches) (*workers.Worker, error) {
	return l.Package.Build(ctx, l.Package.Host.Plan(s.Target), workers.Variant{Switches: switches, Toolchain: s.toolchain})
}

// play returns a side's hashes as far as a tick.
func (l *lab) play(ctx context.Context, s side, switches pin.Switches, sc worker.Scenario, until int, env ...string) (workers.Trace, error) {
	return l.played.Get(func() (workers.Trace, error) {
		w, err := l.worker(ctx, s, switches)
		if err != nil {
			return workers.Trace{}, err
		}
		return playOnce(ctx, w, sc, until, env...)
	}, s, switches, sc, until, env)
}

// playOnce ends the trace of a run that crashes with a hash that agrees with no other worker's.
func playOnce(ctx context.Context, w *workers.Worker, sc worker.Scenario, until int, env ...string) (workers.Trace, error) {
	mark := sim.Hash(xxh3.HashString128("crash of " + w.Plan.Name + " " + w.Go).Bytes())
	session, err := w.Play(ctx, worker.Start{Scenario: sc}, 0, env...)
	if _, crashed := workers.AsCrash(err); crashed {
		return workers.Trace{Hashes: []sim.Hash{mark}}, nil
	} else if err != nil {
		return workers.Trace{}, err
	}
	defer session.Close()
	err = session.StepTo(until)
	if _, crashed := workers.AsCrash(err); crashed {
		return workers.Trace{Hashes: append(session.Hashes, mark)}, nil
	}
	return session.Trace, err
}

// hung reports whether a crash is one that each experiment would have to wait out again.
func hung(r *result.Result) bool { return strings.Contains(r.Message, "the simulation hung") }

// state returns a side's values at a tick, and none if it crashes on the way.
func (l *lab) state(ctx context.Context, s side, switches pin.Switches, sc worker.Scenario, tick int) ([]sim.Field, error) {
	w, err := l.worker(ctx, s, switches)
	if err != nil {
		return nil, err
	}
	state, err := w.StateAt(ctx, worker.Start{Scenario: sc}, tick)
	if _, crashed := workers.AsCrash(err); crashed {
		return nil, nil
	}
	return state.Fields, err
}
