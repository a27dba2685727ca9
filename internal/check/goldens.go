package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/samebits/samebits/internal/golden"
	"github.com/samebits/samebits/internal/printable"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/worker"
	"github.com/samebits/samebits/internal/workers"
)

// Goldens judges runs by a package's goldens.
type Goldens struct {
	golden.Store
	pinned bool
	tool   []string // how the user runs samebits
	flags  []string // what a command needs to mean the same package, folder and mode
}

// NewGoldens returns the goldens in dir, or if that is empty, in the module's usual folder.
func NewGoldens(moduleDir, dir, pattern string, pinned bool) Goldens {
	g := Goldens{Store: golden.Store(filepath.Join(moduleDir, "goldens")), pinned: pinned, tool: invocation(moduleDir), flags: []string{pattern}}
	if dir != "" {
		g.Store, g.flags = golden.Store(dir), append(g.flags, "--goldens", dir)
	}
	return g
}

// invocation goes by go.mod, since a module that lists the tool need not have it on PATH.
func invocation(moduleDir string) []string {
	if mod, _ := os.ReadFile(filepath.Join(moduleDir, "go.mod")); bytes.Contains(mod, []byte("/samebits/cmd/samebits")) {
		return []string{"go", "tool", "samebits"}
	}
	return []string{"samebits"}
}

func (g Goldens) command(verb string, more ...string) string {
	if g.pinned {
		more = append(more, "--pinned")
	}
	return printable.Command(slices.Concat(g.tool, []string{verb}, g.flags, more)...)
}

// UpdateCommand returns the command that regenerates these goldens.
func (g Goldens) UpdateCommand() string { return g.command("update") }

// Record returns the golden that a run would leave.
func (g Goldens) Record(sc worker.Scenario, run TargetRun) golden.Golden {
	record := golden.New(sc, run.Trace.Hashes)
	record.Inputs, record.Pinned = run.Trace.Inputs, g.pinned
	if sc.PerFloatClass {
		record.Class, record.SeenOn = run.Worker.Class(), run.Worker.Plan.Name+" "+run.Worker.Go
	}
	return record
}

// Judge compares a run with its golden. All the scenario's runs, this one too, tell a change of
// code from a divergence. If the target is required, its float class must have a golden.
func (g Goldens) Judge(sc worker.Scenario, run TargetRun, all []TargetRun, required bool) result.Result {
	r := g.judgeAlone(sc, run, required)
	if r.Reason != result.Diverged {
		return r
	}
	if reference := run.Comparison; reference.Status == result.Fail {
		if *reference.Tick == *r.Tick {
			r.Divergence, r.Against, r.Message = reference.Divergence, reference.Against, reference.Message
			r.Growth = nil
		}
		return r
	}
	for _, other := range all {
		if other.Comparison.Status == result.Fail {
			return failed(r, result.Diverged, "it differs from the golden, and the targets differ among themselves")
		}
		if sc.PerFloatClass && g.judgeAlone(sc, other, false).Status == result.Pass {
			return failed(r, result.CodeChanged, "the goldens of other float classes hold: the code changed for this class alone, "+
				"or its golden was not refreshed with theirs. If that is so, run: "+g.UpdateCommand())
		}
	}
	finding := "every target agrees and only the golden differs, so the code changed"
	if sc.PerFloatClass {
		finding = "every float class differs from its golden, so the code changed"
	}
	if len(all) == 1 {
		finding = "either the code changed, or this machine differs from those that made the golden: no other target was checked"
	}
	return failed(r, result.CodeChanged, finding+". If a change was meant, run: "+g.UpdateCommand())
}

// PlayAndJudge plays a scenario on one worker, with no other to compare it with.
func (g Goldens) PlayAndJudge(ctx context.Context, w *workers.Worker, sc worker.Scenario, required bool) (result.Result, error) {
	trace, err := w.Trace(ctx, sc)
	if err != nil {
		return crashed(newResult(sc, w, result.Run), err)
	}
	run := TargetRun{Worker: w, Trace: trace}
	return g.Judge(sc, run, []TargetRun{run}, required), nil
}

func (g Goldens) judgeAlone(sc worker.Scenario, run TargetRun, required bool) result.Result {
	r, now := newResult(sc, run.Worker, result.Golden), g.Record(sc, run)
	name := golden.FileName(now.Scenario, now.Class)
	update := ". Run: " + g.UpdateCommand()
	stored, err := g.Load(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return g.missing(r, now, required, update)
	case errors.Is(err, golden.ErrNewer):
		return failed(r, result.Damaged, fmt.Sprintf("can't read %s: %v. Upgrade samebits", g.Path(name), err))
	case errors.Is(err, golden.ErrForeign):
		return failed(r, result.Damaged, fmt.Sprintf("can't read %s: %v. Move it away%s", g.Path(name), err, update))
	case err != nil:
		return failed(r, result.Damaged, fmt.Sprintf("can't read %s: %v. Restore it, or run: %s", g.Path(name), err, g.UpdateCommand()))
	case stored.Changes(now) != "":
		return failed(r, result.Stale, "the golden is stale: "+stored.Changes(now)+update)
	}

	tick, marksDiffer := stored.FirstDifference(now)
	if marksDiffer {
		r.Divergence = result.At(tick)
	}
	switch digestsDiffer := stored.Digest != now.Digest; {
	case !digestsDiffer && !marksDiffer:
		return r
	case digestsDiffer != marksDiffer:
		return failed(r, result.Damaged, g.Path(name)+" was edited: its digest and its ticks' hashes disagree. Restore it from version control")
	case stored.Pinned != now.Pinned && !sc.PerFloatClass: // one class has the same bits in either mode
		flag := map[bool]string{true: "with", false: "without"}[stored.Pinned]
		return failed(r, result.OtherMode, fmt.Sprintf("the golden is of a %s build and this one is %s, and pinning changes float results. "+
			"Check %s --pinned, or to change modes, run: %s", stored.Mode(), now.Mode(), flag, g.UpdateCommand()))
	case stored.Inputs != now.Inputs && run.Comparison.Status != result.Fail:
		return failed(r, result.Stale, "the golden is stale: the scenario's inputs changed"+update)
	}
	return failed(r, result.Diverged, "")
}

func (g Goldens) missing(r result.Result, now golden.Golden, required bool, update string) result.Result {
	entries, _ := g.Entries() // a folder that can't be listed has no golden either
	entries = slices.DeleteFunc(entries, func(e golden.Entry) bool { return e.Scenario != now.Scenario })
	switch hasClasses := slices.ContainsFunc(entries, func(e golden.Entry) bool { return e.Class != "" }); {
	case len(entries) == 0:
		return failed(r, result.NoGolden, "there is no golden in "+string(g.Store)+update)
	case now.Class == "" || !hasClasses:
		return failed(r, result.Stale, "the golden is stale: PerFloatClass has changed"+update)
	}
	message := fmt.Sprintf("unchecked: float class %s has no golden. On a machine that runs %s, run: %s", now.Class, r.Target, g.UpdateCommand())
	// One golden that fits shows that the others are merely old.
	var fitting, stale golden.Golden
	for _, entry := range entries {
		if other, err := g.Load(entry.Name); err == nil && other.Changes(now) == "" {
			fitting = other
		} else if err == nil {
			stale = other
		}
	}
	switch {
	case fitting.Marks == nil && stale.Marks != nil:
		return failed(r, result.Stale, "the goldens are stale: "+stale.Changes(now)+update)
	case fitting.Marks != nil && fitting.Pinned != now.Pinned:
		message += fmt.Sprintf(". There is a %s golden, and this build is %s: is --pinned as you meant it?", fitting.Mode(), now.Mode())
	}
	if required {
		return failed(r, result.Unchecked, message)
	}
	return skipped(r, result.Unchecked, message)
}
