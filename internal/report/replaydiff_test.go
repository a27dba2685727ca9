package report

import (
	"strings"
	"testing"

	"github.com/samebits/samebits/internal/record/result"
)

func TestReplayDiffGivesTheFilesTheVerdictAndTheCauses(t *testing.T) {
	d := &result.ReplayDiff{
		Status: result.Fail, Agreed: 100, Divergence: result.At(200),
		Files: [2]result.ReplayFile{
			{Path: "a", Kind: result.KindDesyncReport, Player: 1, Scenario: "duel", Seed: 7, Tick: 210, Cut: true, Build: "v1", Ending: "desync\x1b"},
			{Path: "b", Kind: result.KindReplay, Scenario: "duel", Seed: 7, Tick: 205, Cut: true, OS: "linux", Arch: "arm64", Go: "go1.26.0"},
		},
		Inputs: &result.InputComparison{Same: true, Tick: 205},
		Network: []result.PacketCounts{
			{Side: "A", FromTick: 90, Received: 50, Lost: 2, Spikes: 1, LastAnomaly: &result.PacketAnomaly{Kind: "gap", Tick: 95}},
		},
		NetworkCleared: true, BuildsDiffer: true,
		Floats: &result.FloatComparison{Differ: true, Reasons: []string{"one fuses"}},
	}
	const want = `A  a: player 1's report of duel, seed 7, 210 ticks, build "v1"
B  b: replay of duel, seed 7, cut off after tick 205, from linux/arm64 go1.26.0

DIFFER at one of ticks 101 to 200
  values   unknown, as the files hold only hashes there: add the package, or a game with --bridge, to compute them
  inputs   the same through tick 205
  network  A received 50 packets from tick 90 on: 2 lost, 1 late; last before the divergence: gap at tick 95, from player 0
  network  not the cause, since both sides played the same inputs
  builds   differ: "v1" and ""
  floats   the classes differ, which matters if the simulation uses floats: one fuses
  ended    A with desync\x1b
`
	var text strings.Builder
	ReplayDiff(&text, d)
	if text.String() != want {
		t.Errorf("got\n%s", &text)
	}
}

func TestVerificationPointsAtAnotherFloatClass(t *testing.T) {
	v := &result.Verification{
		File:    result.ReplayFile{Path: "a", Kind: result.KindReplay, Arch: "arm64", Class: "aaaa"},
		Targets: []result.Target{{Name: "amd64", Class: "bbbb"}},
		Results: []result.ReplayVerdict{{
			Result: result.Result{Target: "amd64", Status: result.Fail, Reason: result.Diverged, Divergence: result.At(5)},
			Agreed: 4, Label: "amd64",
		}},
	}
	var text strings.Builder
	Verification(&text, v)
	wantAll(t, text.String(), "FAIL amd64: it parts from the replay at tick 5\n", "recorded in float class aaaa, and amd64 is of class bbbb\n")
}
