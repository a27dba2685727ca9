package fuzz

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/record/evidence"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim"
	"github.com/samebits/samebits/sim/replay"
)

func (g game) campaign(checker *check.Checker, options Options) *campaign {
	options.Out = g.TempDir()
	f := must(newFuzzer(g.Context(), checker, options))
	c := f.newCampaign(f.assignments()[0])
	g.Cleanup(c.close)
	return c
}

// started returns a campaign that is ready to search.
func (g game) started(checker *check.Checker, options Options) *campaign {
	g.Helper()
	c := g.campaign(checker, options)
	if why, err := c.start(g.Context()); why != "" || err != nil {
		g.Fatal(why, err)
	}
	return c
}

func oneTick(input ...byte) protocol.Match {
	return protocol.Match{Seed: 1, Players: 1, Inputs: []sim.Input{input}}
}

func TestACrashThatWasNotJudgedWaitsInTheCorpus(t *testing.T) {
	g, goldens := hidden(t, "./awkward", "amd64"), t.TempDir()
	c := g.started(g.checker("unguarded", goldens), Options{Executions: 500})
	if err := c.search(t.Context()); err != nil {
		t.Fatal(err)
	} else if err := c.saveCorpus(t.Context()); err != nil {
		t.Fatal(err)
	}
	if report, err := g.checker("unguarded", goldens).Check(t.Context()); err != nil ||
		!slices.ContainsFunc(report.Outcomes, func(r result.Outcome) bool { return r.Reason == result.Crashed && r.Replay != "" }) {
		t.Errorf("check found no crash in %v: %v", corpusOf(goldens, "unguarded"), err)
	}
}

func TestACrashDoesNotCostTheCorpusItsFiles(t *testing.T) {
	g, goldens := hidden(t, "./awkward", "amd64"), t.TempDir()
	earlier := g.campaign(g.checker("unguarded", goldens), Options{})
	// These stand for matches that played to their ends before the game had its fault.
	for _, item := range []byte{10, 20, 30} {
		must(earlier.writeReplay(t.Context(), earlier.CorpusDir("unguarded")+string(filepath.Separator), replay.Header{}, oneTick(item, 1), 0))
	}
	err := g.started(g.checker("unguarded", goldens), Options{}).saveCorpus(t.Context())
	if left := corpusOf(goldens, "unguarded"); err != nil || len(left) != 3 {
		t.Errorf("of three files, the corpus still has %v: %v", left, err)
	}
}

func TestTheShortestSearchStillJudgesWhatItFinds(t *testing.T) {
	g := hidden(t, "./awkward", "amd64")
	report := must(Run(t.Context(), g.checker("unguarded|legal", ""), Options{Seed: 1, Time: time.Microsecond, Out: t.TempDir()}))
	if crashes, legal := report.Searches[0], report.Searches[1]; crashes.Finds != 1 || legal.Executions == 0 || legal.Played < 2 {
		t.Errorf("%+v", report.Searches)
	}
}

func TestAFileToStartFromIsJudged(t *testing.T) {
	g := hidden(t, "./awkward", "amd64,386")
	path := must(g.started(g.checker("one-line", ""), Options{}).writeReplay(t.Context(), filepath.Join(t.TempDir(), "own"), replay.Header{}, oneTick(2, 50), 1))
	file := must(evidence.LoadRecording(path))
	if c := g.started(g.checker("one-line", ""), Options{From: []*evidence.Evidence{file}}); len(c.finds) != 1 {
		t.Errorf("it found %+v", c.finds)
	}
}

func TestAHangThatNeverComesAgainOnlyWarns(t *testing.T) {
	t.Setenv("STALLED", filepath.Join(t.TempDir(), "once"))
	g := hidden(t, "./awkward", "amd64")
	c := g.campaign(g.checker("stalls", ""), Options{})
	err := c.judge(t.Context(), oneTick(0, 77), check.Baseline())
	if warnings := c.warnings; err != nil || len(c.finds) > 0 || len(warnings) != 1 || !strings.Contains(warnings[0].Message, "failed once") {
		t.Errorf("%v, with the finds %+v and the warnings %+v", err, c.finds, warnings)
	}
}

func TestATargetsCaveatIsToldOnceAndFailsAStrictRun(t *testing.T) {
	g := hidden(t, "./awkward", "amd64,386")
	for _, strict := range []bool{false, true} {
		checker := g.checker("legal", "")
		on := must(checker.FleetFor(t.Context(), nil))
		checker.Strict, on.Workers[1].Caveat = strict, "it fuses nothing"
		report, err := Run(t.Context(), checker, Options{Seed: 1, Executions: 100, Out: t.TempDir()})
		if err != nil || report.Failed() != strict || len(report.Results)+len(report.Warnings) != 2 {
			t.Errorf("strict %v: %v, %+v", strict, err, report)
		}
	}
}

func TestFindsThatWarnLeaveRoomForFailuresAndTheBoundIsTold(t *testing.T) {
	c := (&fuzzer{}).newCampaign(assignment{})
	warned := result.Outcome{Status: result.Skip, Failure: &result.Failure{}}
	c.finds = slices.Repeat([]find{{warned}}, mostFinds)
	if !c.hasRoomFor(result.Outcome{}) || c.hasRoomFor(warned) || len(c.warnings) != 1 {
		t.Errorf("the warnings are %v", c.warnings)
	}
}
