package workers

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samebits/samebits/internal/launch/wasmhost"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/toolchain/pin"
)

const (
	mainFolder = "samebits_worker"
	mainSource = `package main

import (
	subject %q

	%q
)

func main() { worker.Main(subject.Scenarios) }
`
)

// Variant is a way to compile a worker. The zero Variant is a plain build.
type Variant struct {
	Switches  pin.Switches
	Toolchain string // a value for GOTOOLCHAIN
}

// Pinned returns the variant for pinned mode, or the plain one.
func Pinned(pinned bool) Variant {
	return Variant{Switches: pin.Switches{NoFusion: pinned, PureMath: pinned}}
}

type build struct {
	binary      string
	diagnostics []byte
}

// MainFile returns where the generated main package's one file seems to be. A variant's overlay may replace it.
func (p *Package) MainFile() string { return filepath.Join(p.mainDir, "main.go") }

func (p *Package) writeMain() error {
	return os.WriteFile(filepath.Join(p.scratch, "main.go"), fmt.Appendf(nil, mainSource, p.ImportPath, simPath+"/worker"), 0o666)
}

// Build compiles a worker and asks it what it holds, once for each target and variant.
func (p *Package) Build(ctx context.Context, plan target.Plan, variant Variant) (*Worker, error) {
	if plan.Runner == "" {
		return nil, fmt.Errorf("can't run %s here: %s", plan.Name, plan.Missing)
	}
	return p.workers.Get(func() (*Worker, error) { return p.newWorker(ctx, plan, variant) }, plan.Name, variant)
}

func (p *Package) newWorker(ctx context.Context, plan target.Plan, variant Variant) (*Worker, error) {
	// Targets that differ only at run time share a binary.
	built, err := p.builds.Get(func() (build, error) { return p.compile(ctx, plan, variant) }, plan.BuildEnv, variant)
	if err != nil {
		return nil, err
	}

	program := program{dir: p.Dir, command: append(slices.Clone(plan.Emulator), built.binary)}
	if plan.Runner == target.Wazero {
		if program.command, err = wasmhost.Command(built.binary); err != nil {
			return nil, err
		}
	}
	if plan.GODEBUG() != "" {
		program.env = []string{"GODEBUG=" + strings.TrimPrefix(os.Getenv("GODEBUG")+","+plan.GODEBUG(), ",")}
	}
	w := &Worker{Plan: plan, Diagnostics: built.diagnostics, launch: program.launch, timeout: p.Timeout}
	if plan.Runner != target.Native {
		w.timeout *= emulationAllowance
	}
	if err := w.describe(ctx); err != nil {
		return nil, fmt.Errorf("%s on %s: %w", p.Pattern, plan.Name, err)
	}
	return w, nil
}

const (
	emulationAllowance = 10
	// Starting includes the compiling of wasm, and a virus scanner's first look.
	startAllowance = 20 * time.Second
)

func (p *Package) compile(ctx context.Context, plan target.Plan, variant Variant) (build, error) {
	binary := filepath.Join(p.scratch, fmt.Sprintf("worker-%d-%s.exe", p.binaries.Add(1), plan.GOARCH))
	g := p.Go.With(plan.BuildEnv...)
	if variant.Toolchain != "" {
		g = g.With("GOTOOLCHAIN=" + variant.Toolchain)
	}
	switches := variant.Switches
	switches.Overlay = map[string]string{p.MainFile(): filepath.Join(p.scratch, "main.go")}
	maps.Copy(switches.Overlay, variant.Switches.Overlay)
	diagnostics, err := pin.Build(ctx, g, switches, "-buildvcs=false", "-o", binary, p.mainDir)
	if err != nil && ctx.Err() == nil {
		err = p.buildError(plan, err)
	}
	return build{binary, diagnostics}, err
}

// buildError speaks of the user's code where the compiler speaks of the generated main package.
func (p *Package) buildError(plan target.Plan, err error) error {
	message := err.Error()
	switch _, found, _ := strings.Cut(message, "cannot use subject.Scenarios ("); {
	case strings.Contains(message, "undefined: subject.Scenarios"):
		return fmt.Errorf("%s has no Scenarios: add %s to a file that is not a test", p.Pattern, signature)
	case found != "":
		found, _, _ = strings.Cut(found, ") as ")
		return fmt.Errorf("in %s, Scenarios is a %s: declare it as %s", p.Pattern, found, signature)
	case strings.Contains(message, simPath+"/worker") && strings.Contains(message, "vendor"):
		return errors.New("the vendor folder lacks samebits' worker: run go mod vendor")
	case strings.Contains(message, "missing go.sum entry"):
		return errors.New("go.sum lacks a module that the build needs: run go mod tidy")
	case plan.Name != p.Host.GOARCH:
		return fmt.Errorf("%s does not build for %s: fix that, or leave the target out with --targets\n%w", p.Pattern, plan.Name, err)
	}
	return fmt.Errorf("%s does not build:\n%w", p.Pattern, err)
}
