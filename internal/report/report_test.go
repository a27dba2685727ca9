package report

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/samebits/samebits/internal/record/result"
)

const hostile = "<script>alert(1)</script>\x1b[2J\n::error::x"

// sample reads a stored report, which later releases must keep printing with the same keys.
func sample(t *testing.T) *result.Report {
	t.Helper()
	text := read(t, filepath.Join("testdata", "v1", "report.json"))
	r := new(result.Report)
	if err := json.Unmarshal([]byte(text), r); err != nil {
		t.Fatal(err)
	}
	var again strings.Builder
	if err := JSON(&again, r); err != nil || again.String() != text {
		t.Fatalf("the stored report prints differently (%v):\n%s", err, &again)
	}
	return r
}

func hostileSample(t *testing.T) *result.Report {
	r := sample(t)
	f := &r.Results[2]
	f.Fields[0].Path, f.Fields[0].Got, f.Message, f.Finding, f.Lines[0].Code = hostile, hostile, hostile, hostile, hostile
	f.Fields[0].WantBits, f.Fields[0].GotBits, r.Warnings[0].Message = hostile, hostile, hostile
	return r
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func wantInert(t *testing.T, text string, banned ...string) {
	t.Helper()
	for _, part := range append(banned, "\x1b") {
		if strings.Contains(text, part) {
			t.Errorf("%q came through in:\n%s", part, text)
		}
	}
}

func TestTextTellsEachFindingOnce(t *testing.T) {
	var out strings.Builder
	Text(&out, sample(t))
	wantAll(t, out.String(),
		"SKIP s390x: qemu-s390x is not on PATH",
		"FAIL pile on arm64 (qemu) against amd64: tick 1, 3 of 600 values differ\n"+
			"  body[17].angle  -0.10657552083333333  -0.10657552083333334  1 ulp  0xbfbb488888888888  0xbfbb488888888889\n  and 2 more\n",
		"  cause  fused multiply-add\n", "WARN pile: the state is frozen", "1 scenario failed; 1 warning")
	if n := strings.Count(out.String(), "FAIL"); n != 1 {
		t.Errorf("%d failures are shown, want the golden's folded into the reference's", n)
	}
}

func TestTextKeepsUsersTextInert(t *testing.T) {
	var out strings.Builder
	r := hostileSample(t)
	r.Unit = hostile       // as a record may have it
	r.Uncompared = hostile // it may quote what a target printed as it failed to start
	Text(&out, r)
	wantInert(t, out.String(), "\n::error")
	wantInert(t, jobSummary(r), "<script>")
	for line := range strings.Lines(out.String()) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("a GitHub runner would obey %q", line)
		}
	}
}

func TestAnAnnotationKeepsAScenariosNameInert(t *testing.T) {
	r := sample(t)
	r.Results[2].Scenario = hostile // as a record may have it
	var log strings.Builder
	annotate(&log, "error", failureAnnotations(r, ""), mostAnnotations)
	wantInert(t, log.String())
}

func TestLongValuesShowWhereTheyDiffer(t *testing.T) {
	same := strings.Repeat("a", 500)
	want, got := excerpts(same+"X"+same, same+"Y"+same)
	if !strings.Contains(want, "X") || !strings.Contains(got, "Y") || len(want) > 60 {
		t.Errorf("excerpts are %q and %q", want, got)
	}
}

func TestOnlyFloatsThatAreNearGetACountOfULPs(t *testing.T) {
	for ulps, want := range map[uint64]string{1: "1 ulp", 1_000_000: "1000000 ulp", 4608015775890292292: ">1e6 ulp"} {
		if got := distance(result.Field{ULPs: &ulps}); got != want {
			t.Errorf("%d steps apart: got %q, want %q", ulps, got, want)
		}
	}
}

func TestUpdateCountsUnchangedGoldensIfThereAreAny(t *testing.T) {
	added, kept := result.File{Name: "a.golden", Action: result.Added}, result.File{Name: "b.golden", Action: result.Unchanged}
	for want, files := range map[string][]result.File{
		"added    a.golden\n":              {added},
		"added    a.golden\n1 unchanged\n": {added, kept},
		"0 unchanged\n":                    {},
	} {
		var out strings.Builder
		fileLines(&out, files)
		if out.String() != want {
			t.Errorf("got %q, want %q", &out, want)
		}
	}
}

func TestHTML(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new folder", "report.html")
	if err := WriteHTML(path, hostileSample(t)); err != nil {
		t.Fatal(err)
	}
	page := read(t, path)
	wantAll(t, page, "&lt;script&gt;", `<a href="#failure-1">tick 1</a>`, `id="failure-1"`, `<polyline points="56,`, "<code>aaaaaaaaaa</code> amd64", ">skip")
	wantInert(t, page, "<script", "src=", "ZgotmplZ")
}

func TestJUnit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "junit.xml")
	r := hostileSample(t)
	r.Results[0].Took, r.Results[1].Took, r.Results[2].Took = 1500*time.Millisecond, time.Microsecond, 250*time.Millisecond
	if err := WriteJUnit(path, r); err != nil {
		t.Fatal(err)
	}
	var parsed junitSuites
	if err := xml.Unmarshal([]byte(read(t, path)), &parsed); err != nil {
		t.Fatal(err)
	}
	if s := parsed.Suites[0]; s.Tests != 5 || s.Failures != 2 || s.Skipped != 1 || s.Cases[2].Failure.Type != "fusion" {
		t.Errorf("got %+v", s)
	}
	wantAll(t, read(t, path), `<testsuite name="pile" tests="5" failures="2" errors="0" skipped="1" time="1.750">`,
		`<testsuites time="1.750">`, `time="1.500"`, `time="0.000"`)
}

func TestGitHub(t *testing.T) {
	workspace := t.TempDir()
	summary := filepath.Join(workspace, "summary.md")
	t.Setenv("GITHUB_WORKSPACE", workspace)
	t.Setenv("GITHUB_STEP_SUMMARY", summary)
	r := hostileSample(t)
	r.Results[2].Lines[0].File = filepath.Join(workspace, "a,b", "body.go")

	var log strings.Builder
	t.Setenv("GITHUB_ACTIONS", "")
	if err := GitHub(&log, r); err != nil || log.Len() > 0 {
		t.Fatalf("outside GitHub it printed %q (%v)", &log, err)
	}
	t.Setenv("GITHUB_ACTIONS", "true")
	if err := GitHub(&log, r); err != nil {
		t.Fatal(err)
	}
	if got := log.String(); !strings.HasPrefix(got, "::error file=a%2Cb/body.go,line=623,title=samebits%3A pile::FAIL") || !strings.Contains(got, "\n::warning ") || strings.Count(got, "\n") != 2 {
		t.Errorf("the annotation is %q", got)
	}
	wantAll(t, read(t, summary), "1 scenario failed", "&lt;script&gt;")
	wantInert(t, read(t, summary), "<script")
}
