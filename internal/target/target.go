// Package target names the platforms that scenarios run on, and says how a host runs each.
package target

import (
	"fmt"
	"slices"
	"strings"
)

// Target is an architecture with the settings that change its floats.
type Target struct {
	Name    string
	GOARCH  string
	Core    bool
	level   string // the compiler's setting for the instruction set, spelt out so that the environment can't change it
	godebug string
	qemu    string // the architecture's name in qemu
}

// All returns every target, the core ones first.
func All() []Target {
	return []Target{
		{Name: "amd64", GOARCH: "amd64", Core: true, level: "GOAMD64=v1", qemu: "x86_64"},
		{Name: "amd64-nofma", GOARCH: "amd64", Core: true, level: "GOAMD64=v1", qemu: "x86_64", godebug: "cpu.fma=off"},
		{Name: "amd64-v3", GOARCH: "amd64", Core: true, level: "GOAMD64=v3", qemu: "x86_64"},
		{Name: "386", GOARCH: "386", Core: true, level: "GO386=sse2"},
		{Name: "arm64", GOARCH: "arm64", Core: true, level: "GOARM64=v8.0", qemu: "aarch64"},
		{Name: "wasm", GOARCH: "wasm", Core: true, level: "GOWASM="},
		{Name: "arm", GOARCH: "arm", level: "GOARM=7", qemu: "arm"},
		{Name: "riscv64", GOARCH: "riscv64", level: "GORISCV64=rva20u64", qemu: "riscv64"},
		{Name: "ppc64le", GOARCH: "ppc64le", level: "GOPPC64=power8", qemu: "ppc64le"},
		{Name: "s390x", GOARCH: "s390x", qemu: "s390x"},
		{Name: "loong64", GOARCH: "loong64", qemu: "loongarch64"},
		{Name: "mips64le", GOARCH: "mips64le", level: "GOMIPS64=hardfloat", qemu: "mips64el"},
	}
}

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

// GODEBUG returns the run-time setting that makes the target, if it has one.
func (t Target) GODEBUG() string { return t.godebug }
