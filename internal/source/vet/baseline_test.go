package vet

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/samebits/samebits/internal/dev/testmodule"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

var sample = baseline{
	{"clock", "example.com/game.Game.think", `g.Label = "é " + time.Now().String()`}: 1,
	{"fusion", "example.com/game.Unit.move", "u.x += u.v * dt"}:                      2,
	{"unhashed-field", "example.com/game.Unit", "heat"}:                              1,
}

func TestABaselineReadsTheSameHoweverItWasSaved(t *testing.T) {
	content, err := os.ReadFile("testdata/v1/vet.baseline")
	text := string(content)
	if err != nil || sample.String() != text {
		t.Errorf("wrote\n%s%v", sample, err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for name, saved := range map[string]string{
		"as written": text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "BOM": "\ufeff" + text, "UTF-16": utf16,
		"no last newline": strings.TrimSpace(text), "spaced out": strings.NewReplacer(" ", " \t", "\n", " \n\n").Replace(text),
	} {
		path := testmodule.WriteFile(t, t.TempDir(), "file", saved)
		if got, err := readBaseline(path); err != nil || !maps.Equal(got, sample) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestADamagedBaselineIsRefused(t *testing.T) {
	const head = "samebits vet baseline 1\n"
	for text, want := range map[string]string{
		"":                          "it is empty",
		"package game\n":            `line 1 is not "samebits vet baseline 1"`,
		"samebits vet baseline 2\n": `version "2"`,
		head + "\n<<<<<<< HEAD\n":   `line 3, "<<<<<<< HEAD", does not start with a rule`,
		head + "clock":              `line 2, "clock", does not start with a rule and a function`,
	} {
		if _, err := parseBaseline(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzBaseline(f *testing.F) {
	f.Add(sample.String())
	f.Fuzz(func(t *testing.T, text string) {
		if first, err := parseBaseline(text); err == nil {
			if again, err := parseBaseline(first.String()); err != nil || !maps.Equal(first, again) {
				t.Errorf("wrote %q, and read it as %v, %v", first.String(), again, err)
			}
		}
	})
}

func TestPatternsNamePackagesFoldersAndFiles(t *testing.T) {
	dir := t.TempDir()
	own := hit{Package: "example.com/game/ui/menu", Source: result.Position{File: filepath.Join(dir, "ui", "menu", "list_gen.go")}}
	theirs := hit{Package: "example.com/engine", Source: result.Position{File: filepath.Join(filepath.Dir(dir), "engine@v1", "world.go")}}
	for pattern, want := range map[string][2]bool{
		"./ui/...": {true}, "ui/...": {true}, "./ui/menu/": {true}, "./ui/menu/...": {true}, "./...": {true}, "*_gen.go": {true},
		"ui/*/list_gen.go": {true}, "example.com/game/...": {true}, filepath.Join(dir, "ui", "menu"): {true},
		"example.com/engine": {false, true}, "example.com/engine/world.go": {false, true}, "../engine@v1": {false, true},
		"./ui": {}, "./u/...": {}, "ui/*.go": {}, "example.com/eng": {}, "w.rld.go": {}, "(": {},
	} {
		excluded, err := Options{Go: gotool.Go{Dir: dir}, Exclude: []string{pattern}}.exclusion()
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]bool{excluded.hasFile(own.Package, own.Source.File), excluded.hasFile(theirs.Package, theirs.Source.File)}; got != want {
			t.Errorf("%s: got %v, want %v", pattern, got, want)
		}
	}
}
