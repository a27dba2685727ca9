package explain

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samebits/samebits/internal/instrument/revision"
	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/shipped/fielddigest"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/trace"
	"github.com/samebits/samebits/sim"
)

// An editSearch looks for the edits since a commit that have changed the values of the failure's tick. It undoes
// some in a build of the present code, and never in the work tree.
type editSearch struct {
	*inquiry
	side   side
	then   map[string]sim.Value // what each value that differs was; a zero Value if it was not there
	builds int
}

// mostBuilds ends a search among hundreds of edits within a minute or two.
const mostBuilds = 60

// findEdit names the changed line that is responsible, given the past's state at the failure's tick.
func (q *inquiry) findEdit(ctx context.Context, p *past, s side, then trace.State) error {
	edits, err := q.editsSince(ctx, p)
	if err != nil || q.failure.Fields == nil {
		return err
	}
	search := &editSearch{inquiry: q, side: s, then: map[string]sim.Value{}}
	for _, value := range q.failure.Fields {
		search.then[value.Path] = valueAt(then.Fields, value.Path)
	}
	restored, err := search.restores(ctx, edits)
	if err != nil {
		return err
	}
	if !restored {
		q.tried("all edits to your code and data undone: that does not restore %s, so look at go.mod and at files outside the repository", q.at(q.badTick()))
		return nil
	}
	guilty, err := search.narrow(ctx, edits)
	if err == nil && len(guilty) == 1 {
		guilty, err = search.narrow(ctx, guilty[0].Split())
	}
	if err != nil {
		return err
	}
	search.addEdits(guilty)
	return nil
}

// valueAt returns the value of a path, or the first within it.
func valueAt(values []sim.Field, path string) sim.Value {
	if at := slices.IndexFunc(values, func(value sim.Field) bool { return fielddigest.Covers(path, value.Path) }); at >= 0 {
		return values[at].Value
	}
	return sim.Value{}
}

// editsSince returns those to the files that the match is built from or reads.
func (q *inquiry) editsSince(ctx context.Context, p *past) (edits []revision.Edit, err error) {
	made, err := q.Provenance(ctx, q.match)
	if err != nil {
		return nil, err
	}
	pastPkg, paths := p.source.Package(), q.pkg.LocalFiles()
	// A module outside the repository is the same one for both sides.
	paths = slices.DeleteFunc(paths, func(path string) bool { return slices.Contains(pastPkg.LocalFiles(), path) })
	for _, path := range pastPkg.LocalFiles() {
		if p.Holds(path) {
			paths = append(paths, moved(path, pastPkg.ModuleDir, q.pkg.ModuleDir))
		}
	}
	for _, file := range made.Data {
		paths = append(paths, q.inModule([]string{file.Path})...)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		then, now := p.source.Recipe().Text(moved(path, q.pkg.ModuleDir, pastPkg.ModuleDir)), q.runner.recipe().Text(path)
		edits = append(edits, editsOf(path, then, now)...)
	}
	return edits, nil
}

func moved(path, from, to string) string {
	relative, _ := filepath.Rel(from, path) // Both are absolute.
	return filepath.Join(to, relative)
}

func editsOf(path string, then, now []byte) []revision.Edit {
	const unbuilt = "//go:build ignore\n\npackage absent\n"
	isCode := filepath.Ext(path) == ".go"
	switch {
	case isCode && len(then) == 0:
		return []revision.Edit{revision.Whole(path, []byte(unbuilt), now)}
	case isCode && len(now) == 0:
		return []revision.Edit{revision.Whole(path, then, []byte(unbuilt))}
	case isCode: // The commit's copy may have other line ends.
		return revision.Edits(path, bytes.ReplaceAll(then, []byte("\r\n"), []byte("\n")), bytes.ReplaceAll(now, []byte("\r\n"), []byte("\n")))
	case bytes.Equal(then, now) || len(then) == 0 || len(now) == 0:
		return nil
	case !utf8.Valid(then) || !utf8.Valid(now):
		return []revision.Edit{revision.Whole(path, then, now)}
	}
	return revision.Edits(path, then, now)
}

// restores reports whether the values are as they were once some edits are undone. Code that then does not build restores nothing.
func (s *editSearch) restores(ctx context.Context, undone []revision.Edit) (bool, error) {
	if len(undone) == 0 {
		return false, nil
	}
	s.builds++
	s.Progress.Detail("edits to undo: %d", len(undone))
	state, err := s.stateWith(ctx, revision.Undo(undone))
	if err != nil { // Half of a change may also keep the game from starting.
		return false, ctx.Err()
	}
	for path, value := range s.then {
		if valueAt(state.Fields, path) != value {
			return false, nil
		}
	}
	return true, nil
}

func (s *editSearch) stateWith(ctx context.Context, texts map[string]string) (trace.State, error) {
	start := protocol.Start{Scenario: s.match}
	readAtRunTime := slices.ContainsFunc(slices.Collect(maps.Keys(texts)), func(path string) bool { return !s.pkg.IsBuiltFrom(path) })
	if readAtRunTime && s.side == s.host() {
		hooked, err := s.HookedWith(ctx, texts)
		if err != nil {
			return trace.State{}, err
		}
		return hooked.StateAt(ctx, start, s.badTick(), hooked.Settings()...)
	}
	w, err := s.workerAs(ctx, s.side, build.Variant{Switches: s.asChecked(), Files: texts})
	if err != nil {
		return trace.State{}, err
	}
	return w.StateAt(ctx, start, s.badTick())
}

// narrow returns as few of some edits as it can whose undoing restores the values, as that of all does. Edits depend on
// each other, so that a half often does not build. Hence it keeps each run of them that it can't drop, and tries shorter runs.
func (s *editSearch) narrow(ctx context.Context, edits []revision.Edit) ([]revision.Edit, error) {
	for size := len(edits) / 2; size > 0; size /= 2 {
		for from := 0; from < len(edits) && len(edits) > 1 && s.builds < mostBuilds*2/3; {
			rest := slices.Concat(edits[:from], edits[min(from+size, len(edits)):])
			restored, err := s.restores(ctx, rest)
			if err != nil {
				return nil, err
			}
			if restored {
				edits = rest
			} else {
				from += size
			}
		}
	}
	// What is left may be one guilty edit, beside harmless ones that build only together, such as those of a new name.
	for _, edit := range moveToFront(edits, s.mentionsField) {
		if len(edits) == 1 || s.builds >= mostBuilds {
			break
		}
		if restored, err := s.restores(ctx, []revision.Edit{edit}); restored || err != nil {
			return []revision.Edit{edit}, err
		}
	}
	return edits, nil
}

var identifier = regexp.MustCompile(`\pL\w+`)

// mentionsField reports whether an edit has a word from the path of the first value that differs.
func (s *editSearch) mentionsField(edit revision.Edit) bool {
	text := strings.Join(slices.Concat(edit.Old, edit.New), "")
	return slices.ContainsFunc(identifier.FindAllString(s.failure.Fields[0].Path, -1), func(word string) bool { return strings.Contains(text, word) })
}

func (s *editSearch) addEdits(guilty []revision.Edit) {
	for _, edit := range firstFew(moveToFront(guilty, s.mentionsField), 5) {
		old := fmt.Sprintf("%.200s", strings.TrimSpace(strings.Join(firstFew(edit.Old, 1), "")))
		note := "was: " + old
		switch {
		case strings.Contains(old, "\n") || !utf8.ValidString(old):
			note = "is in a file that is new, gone or not text"
		case len(edit.Old) == 0:
			note = "is new"
		case len(edit.New) == 0:
			note = "follows a line that was removed: " + old
		}
		s.addLine(edit.Path, edit.Line, note)
	}
	these := "this edit"
	if len(guilty) > 1 {
		these = fmt.Sprintf("these %d edits", len(guilty))
	}
	s.tried("%s undone, and no other: those values are as they were", these)
	s.Proven = len(guilty) == 1
}
