package reach_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/samebits/samebits/internal/build"
	"github.com/samebits/samebits/internal/fleet"
	"github.com/samebits/samebits/internal/launch"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/target"
	"github.com/samebits/samebits/internal/testmodule"
	"github.com/samebits/samebits/internal/toolchain/pin"
)

// TestRewindOnEveryTarget runs the tests of package rewind with the collector at its busiest, with
// freed memory overwritten, and with checkptr. It is not among them, since they would then have to
// build the whole engine for each target.
func TestRewindOnEveryTarget(t *testing.T) {
	testmodule.NeedFull(t)
	dir := filepath.Join(testmodule.Root(), "sim", "rewind")
	if _, err := os.ReadDir(dir); err != nil { // tells go test's cache that the result depends on those files
		t.Fatal(err)
	}
	pkg, err := build.Find(t.Context(), build.Place{Scratch: t.TempDir()}, dir)
	if err != nil {
		t.Fatal(err)
	}
	machine := fleet.MachineFor(pkg)
	t.Cleanup(machine.Wasm.Close)

	// The standard library goes without checkptr, so that the builds share it with those of other tests.
	checkptr := build.Variant{Switches: pin.Switches{GCFlags: []string{
		pkg.ImportPath + "=-d=checkptr", build.Samebits + "/internal/reach=-d=checkptr",
	}}}
	compile := func(t *testing.T, goos string, on target.Target) string {
		binary, err := pkg.Compile(t.Context(), build.Recipe{Main: pkg.ImportPath, Test: true}, goos, on, checkptr)
		if err != nil {
			t.Fatal(err)
		}
		return binary.Path
	}
	args := []string{"-test.short", "-test.v", "-test.timeout=5m"}
	const collector = "clobberfree=1"

	for _, on := range target.All() {
		t.Run(on.Name, func(t *testing.T) {
			t.Parallel()
			plan := machine.Plan(on)
			if plan.Missing != "" {
				t.Fatal(plan.Missing)
			}
			plan.GODEBUG = strings.TrimPrefix(plan.GODEBUG+","+collector, ",")
			process, err := plan.Start(t.Context(), launch.Program{
				Path: compile(t, plan.GOOS, on), Args: args, Dir: t.TempDir(),
				Settings: []result.Setting{{Variable: "GOGC", Value: "1"}},
			})
			if err != nil {
				t.Fatal(err)
			}
			output, err := io.ReadAll(process.Stdout)
			if exit := process.Wait(); err != nil || exit.Code != 0 || !ranTheGraphs(output) {
				t.Errorf("the tests %v (%v):\n%s", exit, err, output)
			}
		})
	}
	t.Run("js", func(t *testing.T) {
		t.Parallel()
		binary := compile(t, "js", target.Target{Name: "js", GOARCH: "wasm", Level: "GOWASM="})
		node := exec.CommandContext(t.Context(), "bash", append([]string{filepath.Join(pkg.Settings.GOROOT, "lib", "wasm", "go_js_wasm_exec"), binary}, args...)...)
		node.Env = []string{"PATH=" + os.Getenv("PATH"), "GOGC=1", "GODEBUG=" + collector} // js has room for only a few variables
		if output, err := node.CombinedOutput(); err != nil || !ranTheGraphs(output) {
			t.Errorf("the tests failed under node (%v):\n%s", err, output)
		}
	})
}

func ranTheGraphs(output []byte) bool {
	return strings.Contains(string(output), "--- PASS: TestRandomGraphs")
}
