// Package update regenerates goldens.
package update

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/golden"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/worker"
)

type updater struct {
	*check.Checker
	owner string // the package, as its goldens name it
}

// A recording is what came of one scenario.
type recording struct {
	host    check.HostRun
	results []result.Result
	goldens []golden.Golden // none if it is refused
}

// Run records every selected scenario that is sound. Its report holds the failures of the others,
// and what happened to each file.
func Run(ctx context.Context, c *check.Checker) (*result.Report, error) {
	u := updater{c, c.Package.ImportPath}
	if relative, err := filepath.Rel(c.Package.ModuleDir, c.Package.Dir); err == nil && filepath.IsLocal(relative) {
		u.owner = "./" + filepath.ToSlash(relative)
	}
	targets := c.TargetsOrCore()
	if c.Targets == nil && slices.ContainsFunc(c.Scenarios, func(sc worker.Scenario) bool { return sc.PerFloatClass }) {
		targets = target.All()
	}
	c.Progress.Expect(len(c.Scenarios))
	fleet, err := c.Fleet(ctx, targets)
	if err != nil {
		return nil, err
	}
	recordings, err := check.Parallel(ctx, c.Scenarios, func(ctx context.Context, sc worker.Scenario) (recording, error) {
		return u.record(ctx, sc, fleet)
	})
	if err != nil {
		return nil, err
	}

	// Nothing is written until every file is known to be ours to write.
	report := c.NewReport(fleet)
	var pending []golden.Golden
	for _, r := range recordings {
		report.Results, report.Warnings = append(report.Results, r.results...), append(report.Warnings, r.host.Warnings...)
		if r.goldens == nil {
			report.Files = append(report.Files, result.File{Name: r.host.Scenario.Name, Action: result.Refused, Detail: "mend its failure first"})
		}
		for _, g := range r.goldens {
			file, err := u.plan(g)
			if err != nil {
				return nil, err
			}
			if report.Files = append(report.Files, file); file.Action != result.Unchanged {
				pending = append(pending, g)
			}
		}
	}
	for _, g := range pending {
		if err := c.Goldens.Save(g); err != nil {
			return nil, err
		}
	}
	leftovers, err := u.sweep(recordings, !report.Failed())
	report.Files = append(report.Files, leftovers...)
	return report, err
}

func (u updater) record(ctx context.Context, sc worker.Scenario, fleet check.Fleet) (recording, error) {
	done := u.Progress.Begin("record " + sc.Name)
	host, err := u.OnHost(ctx, sc, result.Rerun, result.SecondMatch, result.Environment)
	r := recording{host: host, results: host.Results}
	var runs []check.TargetRun
	if err == nil && host.Unfit == "" {
		runs, err = u.Play(ctx, host, fleet)
	}
	if err != nil {
		return r, err
	}
	done()
	for _, run := range runs {
		if run.Worker != u.Host {
			r.results = append(r.results, run.Comparison)
		}
	}
	if result.AnyFailed(r.results) {
		return r, nil
	}
	for _, run := range runs {
		g := u.Goldens.Record(sc, run)
		if g.Package = u.owner; !r.has(g.Class) {
			r.goldens = append(r.goldens, g)
		}
	}
	return r, nil
}

func (r recording) has(class string) bool {
	return slices.ContainsFunc(r.goldens, func(g golden.Golden) bool { return g.Class == class })
}

// plan says what saving a golden would change, or why it must not be saved.
func (u updater) plan(now golden.Golden) (result.File, error) {
	file := result.File{Name: golden.FileName(now.Scenario, now.Class), Action: result.Changed}
	stored, err := u.Goldens.Load(file.Name)
	tick, marksDiffer := stored.FirstDifference(now)
	switch _, unreadable := errors.AsType[*fs.PathError](err); {
	case errors.Is(err, fs.ErrNotExist):
		file.Action, file.Detail = result.Added, now.SeenOn
	case unreadable, errors.Is(err, golden.ErrForeign), errors.Is(err, golden.ErrNewer):
		return file, fmt.Errorf("won't overwrite %s: %w. Nothing was written", u.Goldens.Path(file.Name), err)
	case err != nil:
		file.Detail = fmt.Sprintf("written anew, since %v", err)
	case stored.Package != now.Package && stored.Digest != now.Digest && u.isPackage(stored.Package):
		return file, fmt.Errorf("won't overwrite %s, the golden of a scenario in %s: rename one of the two, use --goldens, "+
			"or delete the file if the scenario has moved", u.Goldens.Path(file.Name), stored.Package)
	case stored.Changes(now) != "":
		file.Detail = stored.Changes(now)
	case marksDiffer && stored.Pinned != now.Pinned:
		file.Detail = fmt.Sprintf("from tick %d; it was %s and is now %s", tick, stored.Mode(), now.Mode())
	case marksDiffer:
		file.Detail = fmt.Sprintf("from tick %d", tick)
	case stored.Digest != now.Digest, stored.Inputs != now.Inputs, stored.Package != now.Package:
		file.Detail = "in its header only"
	default:
		file.Action = result.Unchanged
	}
	if marksDiffer && err == nil {
		file.Tick = &tick
	}
	return file, nil
}

func (u updater) isPackage(owner string) bool {
	files, _ := os.ReadDir(filepath.Join(u.Package.ModuleDir, filepath.FromSlash(owner))) // a folder that is gone has none
	return slices.ContainsFunc(files, func(file os.DirEntry) bool { return filepath.Ext(file.Name()) == ".go" })
}

// sweep deals with this package's goldens that no run gave: it names the classes that were not
// refreshed and, after a whole and sound run, removes the goldens that nothing reads any more.
func (u updater) sweep(recordings []recording, sound bool) ([]result.File, error) {
	whole := u.Run == nil && (u.Targets == nil || len(u.Targets) == len(target.All()))
	entries, err := u.Goldens.Entries()
	if err != nil {
		return nil, err
	}
	var files []result.File
	for _, entry := range entries {
		stored, err := u.Goldens.Load(entry.Name)
		if err != nil || stored.Package != u.owner {
			continue
		}
		at := slices.IndexFunc(recordings, func(r recording) bool {
			return r.host.Scenario.Name == entry.Scenario || u.sameFile(entry.Name, golden.FileName(r.host.Scenario.Name, entry.Class))
		})
		switch {
		case at >= 0 && (recordings[at].goldens == nil || recordings[at].has(entry.Class)):
		case at >= 0 && recordings[at].host.Scenario.PerFloatClass && entry.Class != "":
			files = append(files, result.File{Name: entry.Name, Action: result.NotRefreshed,
				Detail: fmt.Sprintf("no target here is of its class (%s, %s); update where one is, or delete it", stored.SeenOn, stored.Mode())})
		case whole && sound:
			if err := os.Remove(u.Goldens.Path(entry.Name)); err != nil {
				return files, err
			}
			files = append(files, result.File{Name: entry.Name, Action: result.Removed, Detail: "no scenario uses it"})
		}
	}
	return files, nil
}

// sameFile is true of two spellings where the file system ignores case.
func (u updater) sameFile(a, b string) bool {
	first, _ := os.Stat(u.Goldens.Path(a)) // nil is the same as nothing
	second, _ := os.Stat(u.Goldens.Path(b))
	return os.SameFile(first, second)
}
