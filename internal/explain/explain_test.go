package explain

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/fleet/fleettest"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/testmodule"
	"github.com/samebits/samebits/internal/trace"
)

// explained returns the failures of some scenarios, leaving out those of the goldens, which are absent.
func explained(t *testing.T, dir, pattern, run, targets string) []result.Result {
	t.Helper()
	testmodule.NeedFull(t)
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the faults' causes are those against linux/amd64")
	}
	options := check.Options{Run: []*regexp.Regexp{regexp.MustCompile(run)}, Goldens: t.TempDir()}
	var err error
	if options.Targets, err = target.Parse(targets); err != nil {
		t.Fatal(err)
	}
	checker, err := check.New(t.Context(), fleettest.Real(t, dir, pattern), options)
	if err != nil {
		t.Fatal(err)
	}
	report, err := checker.Check(t.Context())
	if err == nil {
		err = Report(t.Context(), checker, report, "", func([]result.Result) {})
	}
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(report.Results, func(r result.Result) bool { return r.Status != result.Fail || r.Check == result.Golden })
}

type expectation struct {
	cause   result.Cause
	marked  bool // the source is the line marked FAULT
	checked bool
}

func expect(t *testing.T, failures []result.Result, want map[string]expectation) {
	t.Helper()
	seen := map[string]bool{}
	for _, r := range failures {
		name := r.Scenario + " " + r.Target
		if _, byTarget := want[name]; !byTarget {
			name = r.Scenario
		}
		seen[name] = true
		got := expectation{r.Cause, r.Source != "" && strings.HasSuffix(r.Lines[0].Code, "// FAULT"), r.FixChecked}
		if got != want[name] {
			t.Errorf("%s on %s, %s: got %+v at %q, want %+v\n%s", r.Scenario, r.Target, r.Check, got, r.Source, want[name], strings.Join(r.Experiments, "\n"))
		}
	}
	for name := range want {
		if !seen[name] {
			t.Errorf("%s did not fail", name)
		}
	}
}

func TestEachFaultGetsItsCause(t *testing.T) {
	pinnable := func(cause result.Cause) expectation { return expectation{cause, true, true} }
	expect(t, explained(t, testmodule.Faults(), "./all", "", "amd64-nofma,386,arm64,wasm"), map[string]expectation{
		"fmafuse":      pinnable(result.CauseFusion),
		"fmainline":    pinnable(result.CauseFusion),
		"mathsin":      pinnable(result.CauseFusion),
		"mathexp":      pinnable(result.CauseMathLibrary),
		"floattoint":   {cause: result.CauseFloatToInt, marked: true},
		"nansign":      {cause: result.CauseNaNBits},
		"intwidth":     {cause: result.CauseWordSize},
		"rawbytes":     {cause: result.CauseWordSize, marked: true},
		"cpucount":     {cause: result.CauseEnvironment, marked: true},
		"localzone":    {cause: result.CauseEnvironment, marked: true},
		"globalid":     {cause: result.CauseProcessState, marked: true},
		"maporder":     {cause: result.CauseUnrepeatable, marked: true},
		"modetype":     {cause: result.CauseUnrepeatable, marked: true},
		"whichunit":    {cause: result.CauseUnrepeatable, marked: true},
		"setmember":    {cause: result.CauseWordSize},
		"globalrand":   {cause: result.CauseUnrepeatable, marked: true},
		"wallclock":    {cause: result.CauseUnrepeatable, marked: true},
		"selectready":  {cause: result.CauseUnrepeatable, marked: true},
		"unsavedcache": {cause: result.CauseSnapshot},
		"shallowsnap":  {cause: result.CauseSnapshot},
	})
}

func TestByteOrder(t *testing.T) {
	expect(t, explained(t, testmodule.Faults(), "./all", "rawbytes", "s390x"), map[string]expectation{
		"rawbytes": {cause: result.CauseByteOrder, marked: true},
	})
}

// These are made to lead a careless inquiry to the wrong cause, line or fix.
func TestIsNotMisled(t *testing.T) {
	expect(t, explained(t, "", "./testdata/traps", "", "386,arm64"), map[string]expectation{
		"arch-switch":      {result.CausePlatformCode, true, true},
		"hidden-nan":       {cause: result.CauseUnknown},
		"nan-to-int":       {cause: result.CauseFloatToInt},
		"two-faults":       {cause: result.CauseFusion, marked: true},
		"table":            {result.CauseFusion, true, true},
		"crash":            {cause: result.CauseWordSize},
		"complex":          {result.CauseFusion, true, true},
		"idle-exp":         {result.CauseFusion, true, true},
		"normal":           {cause: result.CauseFusion, checked: true},
		"pinning-hides-it": {cause: result.CauseUnknown},
	})
}

func TestALayoutIsBlamedOnlyWhenItAloneSplitsTheTargets(t *testing.T) {
	for _, c := range []struct {
		groups string
		odd    layout
		want   bool
	}{
		{"amd64, arm64, wasm | 386", narrow, true},
		{"amd64, wasm | 386 | arm | s390x", narrow, true},
		{"amd64 | 386", narrow, false},                   // could be a conversion
		{"amd64, wasm | arm", narrow, false},             // could be a NaN
		{"amd64, 386, arm64, wasm | arm", narrow, false}, // one 32-bit target is sound
		{"amd64, arm64 | 386 | wasm", narrow, false},
		{"amd64, arm64 | 386 | s390x", bigEndian, true},
		{"amd64, wasm | s390x", bigEndian, false},
		{"amd64 | arm64, s390x", bigEndian, false},
	} {
		var s split
		for i, group := range strings.Split(c.groups, " | ") {
			for name := range strings.SplitSeq(group, ", ") {
				named, err := target.Named(name)
				if err != nil {
					t.Fatal(err)
				}
				s.sides, s.hashes = append(s.sides, side{Target: named}), append(s.hashes, trace.Digest{Types: uint32(i)})
			}
		}
		if got := s.follows(c.odd); got != c.want || fmt.Sprint(s) != c.groups {
			t.Errorf("%s: got %v, printed as %v", c.groups, got, s)
		}
	}
}
