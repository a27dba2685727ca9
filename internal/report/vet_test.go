package report

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/samebits/samebits/internal/result"
)

func TestVetShortensPathsAndGivesTheChain(t *testing.T) {
	dir := t.TempDir()
	outside := filepath.Join(filepath.Dir(dir), "engine.go")
	findings := []result.VetFinding{
		{Rule: "clock", Message: "late", Position: result.Position{File: filepath.Join(dir, "game.go"), Line: 3, Column: 9},
			Chain: []result.ChainLink{{Func: "Step"}, {Func: "Step"}, {Func: "think"}}},
		{Rule: "random", Message: "odd\x1b", Position: result.Position{File: outside, Line: 1, Column: 2},
			Chain: []result.ChainLink{{Func: "Step"}}},
	}
	var text strings.Builder
	Vet(&text, findings, dir)
	if want := "game.go:3:9: late (clock)\n\tvia Step > think\n" + outside + ":1:2: odd\\x1b (random)\n"; text.String() != want {
		t.Errorf("got\n%swant\n%s", &text, want)
	}
	if got := VetDiagnostic(findings[0]); got != "late (clock), via Step > think" {
		t.Errorf("for go vet: %q", got)
	}
}

func TestVetJSONHasAListEvenWithoutFindings(t *testing.T) {
	var text strings.Builder
	if err := VetJSON(&text, nil); err != nil || text.String() != "{\n  \"version\": 1,\n  \"results\": []\n}\n" {
		t.Errorf("got %q, %v", &text, err)
	}
}
