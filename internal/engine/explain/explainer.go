package explain

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/instrument/hold"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/run/subject"
	"github.com/samebits/samebits/internal/run/target"
	"github.com/samebits/samebits/internal/shipped/fielddigest"
	"github.com/samebits/samebits/internal/sys/memo"
	"github.com/samebits/samebits/internal/sys/parallel"
	"github.com/samebits/samebits/internal/toolchain/bisect"
	"github.com/samebits/samebits/internal/toolchain/pin"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
)

// An explainer holds what the inquiries into one report share, so that nothing is built or played twice.
type explainer struct {
	*check.Checker
	causes []cause
	// These are nil for a command, whose causes need no source.
	runner runner
	pkg    *build.Package

	scratch string

	pasts   map[string]*past // those that have been opened, by their commits
	against *past            // nil without --against
	ignored []string         // the patterns of --ignore-field

	report  *result.Report // with the targets that were checked, and no results
	answers []answer       // one for each outcome, with its diagnosis once that is known

	played      memo.Table[trace.Trace]
	holder      memo.Table[*hold.Library]
	guiltyLines []bisect.Line // those found so far, which are the likeliest suspects for the next failure
}

// An answer is an outcome with its diagnosis.
type answer struct {
	result.Outcome
	result.Diagnosis
}

func newExplainer(checker *check.Checker, r runner, pkg *build.Package, checked check.Checked) *explainer {
	e := &explainer{Checker: checker, runner: r, causes: causes, pkg: pkg, report: checked.Report, pasts: map[string]*past{}}
	for _, o := range checked.Outcomes {
		e.answers = append(e.answers, answer{Outcome: o})
	}
	return e
}

// withExplainer sets up an explainer for some outcomes, and returns its answers once it has been used.
func withExplainer(ctx context.Context, checker *check.Checker, checked check.Checked, options Options, use func(*explainer) error) (_ Explained, err error) {
	e := newExplainer(checker, nil, nil, checked)
	if source, ok := checker.Subject.(subject.Source); ok {
		e.runner, e.pkg = newSourceRunner(checker, source), source.Package()
	} else {
		e.causes = commandCauses
	}
	if e.scratch, err = os.MkdirTemp("", "samebits-explain-"); err != nil {
		return Explained{}, err
	}
	defer func() {
		_ = robustio.RemoveAll(e.scratch) // A temporary file that stays changes no verdict.
		for _, p := range e.pasts {
			err = errors.Join(err, p.close())
		}
	}()
	for _, path := range options.Ignore {
		e.ignored = append(e.ignored, fielddigest.PatternOf(strings.TrimSuffix(strings.TrimSpace(path), ".*")))
	}
	if options.Against != "" {
		if e.against, err = e.openPast(ctx, options.Against); err != nil {
			return e.explained(e.answers), fmt.Errorf("--against %s: %w", options.Against, err)
		}
	}
	err = use(e)
	return e.explained(e.answers), err
}

func (e *explainer) explained(answers []answer) Explained {
	x := Explained{Checked: check.Checked{Report: e.report}}
	for _, a := range answers {
		x.Outcomes, x.Diagnoses = append(x.Outcomes, a.Outcome), append(x.Diagnoses, a.Diagnosis)
	}
	return x
}

// sibling returns the first answer that is about the same match as an outcome, and that is wanted.
func (e *explainer) sibling(o result.Outcome, wanted func(answer) bool) (answer, bool) {
	for _, other := range e.answers {
		if sameMatch(other.Outcome, o) && wanted(other) {
			return other, true
		}
	}
	return answer{}, false
}

func sameMatch(a, b result.Outcome) bool {
	return a.Match.Name == b.Match.Name && a.Match.Seed == b.Match.Seed && a.Replay == b.Replay
}

// A side is a target with the way in which it is built and run.
type side struct {
	target.Target
	toolchain string // empty for the usual one
	flags     string // the go command's settings, parted by NUL; empty for the user's own
	// interpreted is set for wasm once wazero's compiler has been seen to get it wrong.
	interpreted bool
}

func (s side) String() string { return strings.TrimSpace(s.Name + " " + s.toolchain) }

func (s side) variant(switches pin.Switches) build.Variant {
	v := build.Variant{Switches: switches, Toolchain: s.toolchain}
	if s.flags != "" {
		v.Env = strings.Split(s.flags, "\x00")
	}
	return v
}

func (e *explainer) host() side { return side{Target: e.Host.Target} }

func (e *explainer) named(name string) (side, error) {
	t, err := e.Machine.Target(name)
	return side{Target: t}, err
}

var pinned = build.Mode(true).Switches

// asChecked returns the switches that the check built with.
func (e *explainer) asChecked() pin.Switches { return build.Mode(e.Pinned).Switches }

// driven reports whether the worker makes each step, and so knows which tick a call or a statement belongs to.
func (e *explainer) driven() bool {
	_, runsByItself := e.About.Lacks[subject.Drive]
	return !runsByItself
}

// at names a tick for a reader, which for a program is a line.
func (e *explainer) at(tick int) string { return e.Scale().At(tick) }

func (e *explainer) canRun(ctx context.Context, s side) bool {
	_, err := e.Worker(ctx, s.Target)
	return err == nil
}

// runnable returns the targets that were checked, and then the others that are named, as far as they can run here.
func (e *explainer) runnable(ctx context.Context, others ...string) (sides []side) {
	var names []string
	for _, t := range e.report.Targets {
		names = append(names, t.Name)
	}
	for _, name := range append(names, others...) {
		s, err := e.named(name)
		if err == nil && !slices.Contains(sides, s) && e.canRun(ctx, s) {
			sides = append(sides, s)
		}
	}
	return sides
}

func (e *explainer) worker(ctx context.Context, s side, switches pin.Switches) (*client.Worker, error) {
	return e.workerAs(ctx, s, s.variant(switches))
}

func (e *explainer) workerAs(ctx context.Context, s side, variant build.Variant) (*client.Worker, error) {
	build := e.Variant
	if e.runner != nil {
		build = e.runner.Variant
	}
	w, err := build(ctx, s.Target, variant)
	if err != nil || !s.interpreted {
		return w, err
	}
	return w.Interpreted(ctx)
}

// checkedRun returns the check's own run of a side, if it has kept that. An emulator's may stop soon after the bad tick.
func (q *inquiry) checkedRun(s side, switches pin.Switches) (_ result.SideRun, kept bool) {
	if q.failure.Runs == nil || s != (side{Target: s.Target}) || !reflect.DeepEqual(switches, q.asChecked()) {
		return result.SideRun{}, false
	}
	for _, run := range q.failure.Runs {
		if run.Target == s.Name {
			return run, true
		}
	}
	return result.SideRun{}, false
}

// play returns a side's hashes as far as a tick. It plays each run once, so asking again is free and gives no new error.
func (q *inquiry) play(ctx context.Context, s side, switches pin.Switches, until int, settings ...result.Setting) (trace.Trace, error) {
	if run, kept := q.checkedRun(s, switches); kept && len(settings) == 0 && min(until, q.match.Ticks) < len(run.Trace.Digests) {
		return run.Trace.Through(until), nil
	}
	last := until
	if !q.driven() { // It runs to its end in any case.
		last = q.match.Ticks
	}
	played, err := q.played.Get(ctx, func() (trace.Trace, error) {
		w, err := q.worker(ctx, s, switches)
		if err != nil {
			return trace.Trace{}, err
		}
		q.Progress.Detail("playing %v to %s", s, q.at(last))
		return w.TraceOrCrash(ctx, q.match, last, settings...)
	}, s, switches, q.match, last, settings)
	return played.Through(until), err
}

// state returns a side's values at a tick, and none if it crashes on the way.
func (q *inquiry) state(ctx context.Context, s side, switches pin.Switches, tick int) (trace.State, error) {
	if run, kept := q.checkedRun(s, switches); kept && tick == q.badTick() {
		return run.State, nil
	}
	w, err := q.worker(ctx, s, switches)
	if err != nil {
		return trace.State{}, err
	}
	state, err := w.StateAt(ctx, protocol.Start{Scenario: q.match}, tick)
	return state, ignoreCrash(err)
}

func (q *inquiry) bothStates(ctx context.Context, sides [2]side, b builds, tick int) ([2]trace.State, error) {
	return parallel.Both(func(i int) (trace.State, error) { return q.state(ctx, sides[i], b[i], tick) })
}

func (q *inquiry) playBoth(ctx context.Context, sides [2]side, b builds, until int, settings ...result.Setting) ([2]trace.Trace, error) {
	return parallel.Both(func(i int) (trace.Trace, error) { return q.play(ctx, sides[i], b[i], until, settings...) })
}
