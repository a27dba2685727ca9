package target

import (
	"fmt"
	"os/exec"

	"github.com/klauspost/cpuid/v2"
)

// Host is what decides which targets a machine can run.
type Host struct {
	GOOS, GOARCH string
	AMD64Level   int               // the highest GOAMD64 that the processor has
	Emulators    map[string]string // the path of each qemu-user program, by qemu's name for the architecture
}

// Detect looks at this machine, whose system and architecture the go command knows best: the
// running program may itself be emulated.
func Detect(goos, goarch string) Host {
	host := Host{GOOS: goos, GOARCH: goarch, AMD64Level: cpuid.CPU.X64Level(), Emulators: map[string]string{}}
	for _, t := range All() {
		for _, suffix := range []string{"-static", ""} {
			if path, err := exec.LookPath("qemu-" + t.qemu + suffix); err == nil {
				host.Emulators[t.qemu] = path
			}
		}
	}
	return host
}

// Runner is the way that a target's programs run.
type Runner string

// The runners.
const (
	Native Runner = "native"
	Wazero Runner = "wazero"
	Qemu   Runner = "qemu"
)

// Plan is how one host runs one target.
type Plan struct {
	Target
	Runner   Runner   // empty if it can't
	Missing  string   // then why, and the way to get it
	BuildEnv []string // for the go command
	Emulator []string // the command line that goes before the program
}

// Own returns the plan for the host's own architecture.
func (h Host) Own() (Plan, error) {
	t, err := Named(h.GOARCH)
	if err != nil {
		return Plan{}, fmt.Errorf("samebits does not run on %s hosts", h.GOARCH)
	}
	return h.Plan(t), nil
}

// Plan says how the host runs a target. It depends on nothing but its arguments.
func (h Host) Plan(t Target) Plan {
	plan, goos := Plan{Target: t}, h.GOOS
	lacksV3 := t.Name == "amd64-v3" && h.AMD64Level < 3
	runs386 := h.GOARCH == "amd64" && h.GOOS != "darwin"
	switch emulator := h.Emulators[t.qemu]; {
	case t.GOARCH == "wasm":
		plan.Runner, goos = Wazero, "wasip1"
	case t.GOARCH == h.GOARCH && !lacksV3, t.GOARCH == "386" && runs386:
		plan.Runner = Native
	case t.GOARCH == "386": // qemu-i386 crashes as Go programs start
		plan.Missing = "run it on an amd64 machine with Linux or Windows"
	case h.GOOS != "linux":
		plan.Missing = "run it on Linux with qemu-user, or on a machine with that processor"
	case emulator == "":
		plan.Missing = fmt.Sprintf("qemu-%s is not on PATH: install qemu-user (apt-get install qemu-user)", t.qemu)
	case t.GOARCH == "amd64": // older qemu's default processor lacks FMA
		plan.Runner, plan.Emulator = Qemu, []string{emulator, "-cpu", "max"}
	case t.GOARCH == "mips64le": // Linux mends unaligned accesses; qemu does so only for a processor that allows them
		plan.Runner, plan.Emulator = Qemu, []string{emulator, "-cpu", "Loongson-3A1000"}
	default:
		plan.Runner, plan.Emulator = Qemu, []string{emulator}
	}
	plan.BuildEnv = []string{"CGO_ENABLED=0", "GOOS=" + goos, "GOARCH=" + t.GOARCH}
	if t.level != "" {
		plan.BuildEnv = append(plan.BuildEnv, t.level)
	}
	return plan
}
