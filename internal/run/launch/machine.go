package launch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/launch/wasmwire"
	"github.com/samebits/samebits/internal/run/target"
	"github.com/samebits/samebits/internal/sys/memo"
	"github.com/samebits/samebits/internal/sys/proc"
)

// Machine is what decides which targets can run here. It serves any number of goroutines.
type Machine struct {
	// GOOS and GOARCH are what the go command builds for by default, which gives the host's target.
	GOOS, GOARCH string
	// Processor is the real one's GOARCH. It is another where the go command is emulated, or has 32 bits. Empty means GOARCH.
	Processor  string
	AMD64Level int               // the highest GOAMD64 that the processor has
	Emulators  map[string]string // the path of each qemu-user program, by GOARCH
	HasWSL     bool              // Windows has a Linux distribution
	Wazero     WazeroCommand
	// Ask runs a command to learn what the machine has, and returns what it printed.
	Ask func(ctx context.Context, command ...string) (string, error)

	// Runners are the user's own ways to run targets.
	Runners Runners
	// Own are further plans, or ones in place of the usual, by the names of their targets.
	Own map[string]Plan
	// Adopted has the targets of executables that were built elsewhere, if the subject is such. The first is the host.
	Adopted []target.Target

	plans   memo.Table[Plan]
	booted  memo.Table[string] // WSL
	mutex   sync.Mutex
	closers []func()
}

// Detect looks at this machine. The go command knows its system best, since the running program may
// itself be emulated. The caller must close it.
func Detect(ctx context.Context, goos, goarch string, wazero WazeroCommand) *Machine {
	m := &Machine{GOOS: goos, GOARCH: goarch, AMD64Level: cpuid.CPU.X64Level(), Emulators: findEmulators(), HasWSL: hasWSL(), Wazero: wazero, Ask: ask}
	m.Processor = m.findProcessor(ctx)
	return m
}

func ask(ctx context.Context, command ...string) (string, error) {
	const patience = time.Minute // WSL may have to boot
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var printed strings.Builder
	cmd := proc.Command(ctx, command[0], command[1:]...)
	cmd.Stdout = &printed
	err := proc.Run(cmd)
	return strings.TrimSpace(printed.String()), err
}

// Close ends what the launchers keep between runs: hosts for wasm, and folders on other machines.
func (m *Machine) Close() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	var group sync.WaitGroup
	for _, closer := range m.closers {
		group.Go(closer)
	}
	group.Wait()
}

func (m *Machine) onClose(closer func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.closers = append(m.closers, closer)
}

// WithoutRunners returns the machine as it is without the user's runners. It is for the host's target, which leaves nothing to close.
func (m *Machine) WithoutRunners() *Machine {
	return &Machine{GOOS: m.GOOS, GOARCH: m.GOARCH, Processor: m.Processor, AMD64Level: m.AMD64Level, Emulators: m.Emulators, Ask: m.Ask}
}

// Host returns the target that the go command builds for by default, or that of the first adopted executable.
func (m *Machine) Host() target.Target {
	if m.Adopted != nil {
		return m.Adopted[0]
	}
	if t, err := m.Target(m.GOARCH); err == nil {
		return t
	}
	return target.Target{Name: m.GOARCH, GOARCH: m.GOARCH}
}

// Target returns the target of a name.
func (m *Machine) Target(name string) (target.Target, error) {
	if plan, ok := m.Own[name]; ok {
		return plan.Target, nil
	}
	return target.Named(name)
}

// Usual adds to some targets those that join them unasked: js where node is installed, and each that has a runner.
func (m *Machine) Usual(targets []target.Target) []target.Target {
	targets = slices.Clone(targets)
	if js := target.Web()[0]; m.Plan(context.Background(), js).Missing == "" { // that asks nothing
		targets = append(targets, js)
	}
	for _, runner := range m.Runners {
		targets = append(targets, runner.Target)
	}
	return target.Ordered(targets)
}

// Plan says how the machine runs a target. It may have to ask other programs, and does so once.
func (m *Machine) Plan(ctx context.Context, t target.Target) Plan {
	plan, err := m.plans.Get(ctx, func() (Plan, error) {
		if plan, ok := m.Own[t.Name]; ok {
			return plan, nil
		}
		plan := m.choose(ctx, t)
		plan.Target, plan.GOOS = t, cmp.Or(t.System, plan.GOOS, m.GOOS)
		return plan, nil
	}, t)
	if err != nil {
		return Plan{Target: t, Missing: err.Error()}
	}
	return plan
}

func (m *Machine) choose(ctx context.Context, t target.Target) Plan {
	processor := cmp.Or(m.Processor, m.GOARCH)
	lacksV3 := t.Level == target.AMD64V3 && m.AMD64Level < 3
	switch runner, given := m.Runners.For(t); {
	case given:
		return m.byRunner(ctx, runner)
	case t.System == "wasip1":
		compiler, interpreter := newWazero(m.Wazero, wasmwire.Compiler), newWazero(m.Wazero, wasmwire.Interpreter)
		m.onClose(compiler.Close)
		m.onClose(interpreter.Close)
		return Plan{Launcher: compiler, Interpreter: interpreter, Runner: Wazero}
	case t.NeedsJavaScript():
		return m.onWeb(t)
	case t.GOARCH == processor && !lacksV3, t.GOARCH == "arm" && m.GOARCH == "arm":
		return Plan{Launcher: direct{}, Runner: Native}
	case t.GOARCH == "386" && processor == "amd64" && m.GOOS != "darwin":
		return Plan{Launcher: sibling{t.GOARCH}, Runner: Native, needsSysroot: true}
	case t.GOARCH == "amd64" && processor == "arm64" && m.GOOS == "darwin":
		return m.byRosetta(ctx)
	case t.IsX86() && processor == "arm64" && m.GOOS == "windows":
		return Plan{Launcher: direct{}, Runner: WindowsX86, Emulated: true,
			Unproven: "Windows for ARM runs amd64 from Windows 11 on, and amd64-v3 with the latest updates of that"}
	case t.GOARCH == "386": // qemu-i386 crashes as Go programs start
		return Plan{Missing: "run it on an amd64 machine with Linux or Windows, as with --runner 386=ssh://HOST"}
	case m.GOOS == "windows":
		return m.inWSL(ctx, t)
	case m.GOOS != "linux":
		return Plan{Missing: "run it on Linux with qemu-user, or on a machine with that processor, as with --runner TARGET=ssh://HOST"}
	}
	return m.byQemu(ctx, t)
}

func (m *Machine) byQemu(ctx context.Context, t target.Target) Plan {
	emulator := m.Emulators[t.GOARCH]
	if emulator == "" {
		return Plan{Missing: fmt.Sprintf("%s is not on PATH: install qemu-user (apt-get install qemu-user)", qemuName(t.GOARCH))}
	}
	if t.Level == target.AMD64V3 {
		version, _ := m.Ask(ctx, emulator, "--version") // a qemu that is broken shows that when it is used
		if why := qemuLacksV3(version); why != "" {
			return Plan{Missing: why}
		}
	}
	return Plan{Launcher: qemu{emulator, t.GOARCH}, Runner: Qemu, Emulated: true, needsSysroot: true}
}

func (m *Machine) byRosetta(ctx context.Context) Plan {
	if _, err := m.Ask(ctx, "/usr/bin/arch", "-x86_64", "/usr/bin/true"); err != nil {
		return Plan{Missing: "Rosetta 2 is not installed: softwareupdate --install-rosetta"}
	}
	return Plan{Launcher: direct{[]result.Setting{rosettaAVX}}, Runner: Rosetta, Emulated: true, Unproven: "Rosetta 2 runs amd64-v3 from macOS 15 on"}
}

// Rosetta hides AVX, and with it FMA, from a program that does not ask for it.
var rosettaAVX = result.Setting{Variable: "ROSETTA_ADVERTISE_AVX", Value: "1"}
