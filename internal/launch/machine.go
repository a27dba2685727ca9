package launch

import (
	"context"
	"fmt"

	"github.com/klauspost/cpuid/v2"

	"github.com/samebits/samebits/internal/target"
)

// Machine is what decides which targets can run here.
type Machine struct {
	GOOS, GOARCH string
	AMD64Level   int               // the highest GOAMD64 that the processor has
	Emulators    map[string]string // the path of each qemu-user program, by GOARCH
	Wasm         *Wasm

	// Own are further plans, or ones in place of the usual, by the names of their targets.
	Own map[string]Plan
}

// Detect looks at this machine, whose system and architecture the go command knows best: the
// running program may itself be emulated. For wasmHost, see [Wasm].
func Detect(goos, goarch string, wasmHost func(context.Context) ([]string, error)) Machine {
	return Machine{GOOS: goos, GOARCH: goarch, AMD64Level: cpuid.CPU.X64Level(), Emulators: findEmulators(), Wasm: &Wasm{Host: wasmHost}}
}

// Host returns the target of the machine's own architecture.
func (m Machine) Host() target.Target {
	if t, err := m.Target(m.GOARCH); err == nil {
		return t
	}
	return target.Target{Name: m.GOARCH, GOARCH: m.GOARCH}
}

// Target returns the target of a name.
func (m Machine) Target(name string) (target.Target, error) {
	if plan, ok := m.Own[name]; ok {
		return plan.Target, nil
	}
	return target.Named(name)
}

// Plan says how the machine runs a target. It depends on nothing but its arguments.
func (m Machine) Plan(t target.Target) Plan {
	if plan, ok := m.Own[t.Name]; ok {
		return plan
	}
	plan := Plan{Target: t, GOOS: m.GOOS}
	lacksV3 := t.Level == target.AMD64V3 && m.AMD64Level < 3
	runs386 := m.GOARCH == "amd64" && m.GOOS != "darwin"
	switch emulator := m.Emulators[t.GOARCH]; {
	case t.GOARCH == m.GOARCH && !lacksV3:
		plan.Launcher, plan.Runner = direct{}, Native
	case t.GOARCH == "386" && runs386:
		plan.Launcher, plan.Runner = sibling{t.GOARCH}, Native
	case t.GOARCH == "wasm":
		plan.Launcher, plan.Runner, plan.GOOS = m.Wasm, Wazero, "wasip1"
	case t.GOARCH == "386": // qemu-i386 crashes as Go programs start
		plan.Missing = "run it on an amd64 machine with Linux or Windows"
	case m.GOOS != "linux":
		plan.Missing = "run it on Linux with qemu-user, or on a machine with that processor"
	case emulator == "":
		plan.Missing = fmt.Sprintf("%s is not on PATH: install qemu-user (apt-get install qemu-user)", qemuName(t.GOARCH))
	default:
		plan.Launcher, plan.Runner, plan.Emulated = qemu{emulator, t.GOARCH}, Qemu, true
	}
	return plan
}
