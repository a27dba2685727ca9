// Package target names the platforms that a subject is checked on. A target is plain data: package
// build says how to compile for it, and package launch how to run it.
package target

import (
	"fmt"
	"slices"
	"strings"
)

// Target is an architecture with the settings that change its floats. The engine takes any, not only those of [All].
type Target struct {
	Name   string
	GOARCH string
	// Level is the compiler's setting for the instruction set, spelt out so that the environment can't change it.
	Level   string
	GODEBUG string // a setting for run time
	Fuses   bool   // the compiler may fuse a multiply-add
	Core    bool
}

// All returns the targets that users can name, the core ones first.
func All() []Target {
	return []Target{
		{Name: "amd64", GOARCH: "amd64", Level: "GOAMD64=v1", Core: true},
		{Name: "amd64-nofma", GOARCH: "amd64", Level: "GOAMD64=v1", GODEBUG: "cpu.fma=off", Core: true},
		{Name: "amd64-v3", GOARCH: "amd64", Level: AMD64V3, Fuses: true, Core: true},
		{Name: "386", GOARCH: "386", Level: "GO386=sse2", Core: true},
		{Name: "arm64", GOARCH: "arm64", Level: "GOARM64=v8.0", Fuses: true, Core: true},
		{Name: "wasm", GOARCH: "wasm", Level: "GOWASM=", Core: true},
		{Name: "arm", GOARCH: "arm", Level: "GOARM=7"},
		{Name: "riscv64", GOARCH: "riscv64", Level: "GORISCV64=rva20u64", Fuses: true},
		{Name: "ppc64le", GOARCH: "ppc64le", Level: "GOPPC64=power8", Fuses: true},
		{Name: "s390x", GOARCH: "s390x", Fuses: true},
		{Name: "loong64", GOARCH: "loong64", Fuses: true},
		{Name: "mips64le", GOARCH: "mips64le", Level: "GOMIPS64=hardfloat"},
	}
}

// AMD64V3 is the level that needs a processor with FMA.
const AMD64V3 = "GOAMD64=v3"

// Core returns the targets that run unless others are asked for.
func Core() []Target { return slices.DeleteFunc(All(), func(t Target) bool { return !t.Core }) }

// Named returns the target of a name.
func Named(name string) (Target, error) {
	var names []string
	for _, t := range All() {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Target{}, fmt.Errorf("there is no target %q: choose from core, all, %s", name, strings.Join(names, ", "))
}

// Parse reads a list of targets, "core" and "all", parted by commas or spaces.
// The result is in the order of [All].
func Parse(list string) ([]Target, error) {
	var chosen []Target
	for name := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(list, ",", " "))) {
		switch name {
		case "all":
			chosen = All()
		case "core":
			chosen = append(chosen, Core()...)
		default:
			t, err := Named(name)
			if err != nil {
				return nil, err
			}
			chosen = append(chosen, t)
		}
	}
	if len(chosen) == 0 {
		_, err := Named(list)
		return nil, err
	}
	return slices.DeleteFunc(All(), func(t Target) bool { return !slices.Contains(chosen, t) }), nil
}
