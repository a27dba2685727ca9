package vet_test

import (
	"fmt"
	"go/format"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samebits/samebits/internal/dev/testmodule"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/source/vet"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

func run(t *testing.T, dir string, options vet.Options) []vet.Finding {
	t.Helper()
	options.Go = gotool.Go{Dir: dir}
	findings, err := vet.Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// marks returns the text after the marker on each line that has it, by "file:line".
func marks(t *testing.T, dir, marker string) map[string]string {
	t.Helper()
	marked := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		for i, line := range strings.Split(read(t, path), "\n") {
			if _, text, ok := strings.Cut(line, marker); ok {
				marked[fmt.Sprintf("%s:%d", path, i+1)] = strings.TrimSpace(text)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return marked
}

func lineOf(f vet.Finding) string { return fmt.Sprintf("%s:%d", f.File, f.Line) }

// module copies a folder of cases into a module of their own. Within this one, vet would load all
// of samebits to look for their scenarios.
func module(t *testing.T, name, path string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", name))); err != nil {
		t.Fatal(err)
	}
	if err := testmodule.Init(dir, path); err != nil {
		t.Fatal(err)
	}
	return dir
}

var optIn = []string{"float-to-int", "integer-assembly"}

func TestRules(t *testing.T) {
	t.Parallel()
	dir := module(t, "rules", "rules")
	options := vet.Options{Patterns: []string{"./..."}, Enable: optIn}
	findings := run(t, dir, options)
	t.Run("each flags its faults and no look-alike", func(t *testing.T) { wantTheMarkedFindings(t, dir, findings) })
	t.Run("fixes compile and cure their findings", func(t *testing.T) {
		testmodule.NeedFull(t)
		unfixable := slices.DeleteFunc(slices.Clone(findings), func(f vet.Finding) bool { return f.Edits != nil })
		applyFixes(t, findings)
		if left := run(t, dir, options); !slices.EqualFunc(left, unfixable, func(a, b vet.Finding) bool { return a.File == b.File && a.Rule == b.Rule }) {
			t.Errorf("%d findings are left, want the %d that have no fix: %v", len(left), len(unfixable), left)
		}
	})
}

// The rule float finds most lines of the other rules' data, so its own is apart.
func TestTheRuleOfTheFixedProfile(t *testing.T) {
	t.Parallel()
	dir := module(t, "fixedprofile", "fixedprofile")
	wantTheMarkedFindings(t, dir, run(t, dir, vet.Options{Patterns: []string{"./..."}, Enable: []string{"float"}}))
}

func TestADivisionByZeroIsReportedByDefault(t *testing.T) {
	t.Parallel()
	dir := module(t, "divisions", "divisions")
	wantTheMarkedFindings(t, dir, run(t, dir, vet.Options{Patterns: []string{"./..."}, Disable: []string{"fusion"}}))
}

func TestFindingsNearestToTheStateComeFirst(t *testing.T) {
	t.Parallel()
	dir := module(t, "ranks", "ranks")
	findings := run(t, dir, vet.Options{Patterns: []string{"./..."}, Disable: []string{"unhashed-field"}})
	slices.SortStableFunc(findings, func(a, b vet.Finding) int { return a.Rank - b.Rank })
	ranks := marks(t, dir, "// rank ")
	var order []string
	for _, f := range findings {
		order = append(order, ranks[lineOf(f)])
	}
	if got := strings.Join(order, " "); got != "1 2 3 4 5" {
		t.Errorf("the order is %s", got)
	}
}

// A line that ends in "// want RULE" must have that finding, and no other may have any. The message
// must hold any text after a colon, as in "// want clock: count ticks".
func wantTheMarkedFindings(t *testing.T, dir string, findings []vet.Finding) {
	wanted := marks(t, dir, "// want ")
	for _, f := range findings {
		if rule, advice, _ := strings.Cut(wanted[lineOf(f)], ": "); rule == f.Rule {
			if !strings.Contains(f.Message, advice) {
				t.Errorf("%s: %q lacks %q", lineOf(f), f.Message, advice)
			}
			delete(wanted, lineOf(f))
		} else {
			t.Errorf("%s: false alarm from %s: %s", lineOf(f), f.Rule, f.Message)
		}
	}
	for line, rule := range wanted {
		t.Errorf("%s: no finding from %s", line, rule)
	}
}

// applyFixes edits the files as go vet does, with an edit that findings share made once.
func applyFixes(t *testing.T, findings []vet.Finding) {
	rules, edits := map[string]bool{}, map[string][]result.SourceEdit{}
	for _, f := range findings {
		for _, edit := range f.Edits {
			rules[f.Rule] = true
			if !slices.Contains(edits[f.File], edit) {
				edits[f.File] = append(edits[f.File], edit)
			}
		}
	}
	for name, all := range edits {
		content := []byte(read(t, name))
		slices.SortStableFunc(all, func(a, b result.SourceEdit) int { return a.Start - b.Start })
		for _, edit := range slices.Backward(all) {
			content = slices.Replace(content, edit.Start, edit.End, []byte(edit.Text)...)
		}
		if _, err := format.Source(content); err != nil {
			t.Fatal(name, err)
		}
		testmodule.WriteFile(t, "", name, string(content))
	}
	if len(rules) != 7 {
		t.Errorf("fixes came from %v, want fixed-operator, float-to-int, float-to-uint, fusion, math, time-zone and unstable-sort", rules)
	}
}

func TestFaultsAreFlaggedAtTheirMarkedLinesWithTheirScenariosAndCauses(t *testing.T) {
	t.Parallel()
	rules := map[string]string{
		"complexmul": "fusion", "cpucount": "cpu-count", "floattoint": "float-to-int", "fmafuse": "fusion", "fmainline": "fusion",
		"globalid": "global-write", "globalrand": "random", "localzone": "time-zone", "maporder": "map-order",
		"mathexp": "math", "mathsin": "math", "modetype": "random", "rawbytes": "raw-memory", "selectready": "select",
		"sizeofcost": "word-size", "sortties": "unstable-sort", "vetnames": "map-order", "wallclock": "clock", "whichunit": "map-order",
		"unsavedcache": "unhashed-field", // at the write to the cache: its marked line lacks a statement
		"okanyglobal":  "", "oklocale": "", "okmapsum": "", "okrounded": "", "okscript": "",
		"fpflush": "", "fpround": "", "intwidth": "", "nansign": "", "setmember": "", "shallowsnap": "", // no rule covers these
	}
	causes := map[string]result.Cause{
		"cpucount": result.CauseEnvironment, "localzone": result.CauseEnvironment, "globalid": result.CauseProcessState,
		"sizeofcost": result.CauseWordSize, "wallclock": result.CauseUnrepeatable,
	}
	var patterns []string
	missing := map[string]string{}
	for name, rule := range rules {
		patterns = append(patterns, "./"+name)
		if rule != "" && name != "unsavedcache" {
			maps.Copy(missing, marks(t, filepath.Join(testmodule.Faults(), name), "// FAULT"))
		}
	}
	missing["unsavedcache"] = ""
	for _, f := range run(t, testmodule.Faults(), vet.Options{Patterns: patterns, Enable: optIn}) {
		name := filepath.Base(filepath.Dir(f.File))
		if f.Rule != rules[name] || !slices.Equal(f.Scenarios, []string{name}) || !f.Concerns(name) || f.Concerns("okmapsum") {
			t.Errorf("%s: unexpected finding from %s for scenarios %q", lineOf(f), f.Rule, f.Scenarios)
		}
		if want, ok := causes[name]; ok && f.Cause != want {
			t.Errorf("%s: the cause is %s, want %s", lineOf(f), f.Cause, want)
		}
		delete(missing, lineOf(f))
		delete(missing, name)
	}
	for line := range missing {
		t.Errorf("%s is not flagged", line)
	}
}

// Each run of the tests is a new executable, whose results no later run could use.
func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "vet-cache")
	if err == nil {
		err = os.Setenv("SAMEBITS_CACHE", cache)
	}
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(cache)
	m.Run()
}
