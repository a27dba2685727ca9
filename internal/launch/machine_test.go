package launch

import (
	"strings"
	"testing"

	"github.com/samebits/samebits/internal/target"
)

func TestWhatEachMachineRuns(t *testing.T) {
	qemu := map[string]string{}
	for _, t := range target.All() {
		qemu[t.GOARCH] = "/bin/" + qemuName(t.GOARCH)
	}
	const foreign = "arm riscv64 ppc64le s390x loong64 mips64le"
	for _, c := range []struct {
		goos, goarch     string
		level            int
		emulators        map[string]string
		native, emulated string
	}{
		{"linux", "amd64", 3, nil, "amd64 amd64-nofma amd64-v3 386", ""},
		{"linux", "amd64", 4, qemu, "amd64 amd64-nofma amd64-v3 386", "arm64 " + foreign},
		{"linux", "amd64", 2, nil, "amd64 amd64-nofma 386", ""},
		{"linux", "amd64", 2, qemu, "amd64 amd64-nofma 386", "amd64-v3 arm64 " + foreign},
		{"linux", "arm64", 0, nil, "arm64", ""},
		{"linux", "arm64", 0, qemu, "arm64", "amd64 amd64-nofma amd64-v3 " + foreign},
		{"darwin", "amd64", 3, qemu, "amd64 amd64-nofma amd64-v3", ""},
		{"darwin", "arm64", 0, qemu, "arm64", ""},
		{"windows", "amd64", 3, qemu, "amd64 amd64-nofma amd64-v3 386", ""},
		{"windows", "arm64", 0, nil, "arm64", ""},
	} {
		machine := Machine{GOOS: c.goos, GOARCH: c.goarch, AMD64Level: c.level, Emulators: c.emulators}
		by := map[Runner][]string{}
		for _, target := range target.All() {
			plan := machine.Plan(target)
			by[plan.Runner] = append(by[plan.Runner], plan.Name)
			goos := map[Runner]string{Native: c.goos, Qemu: "linux", Wazero: "wasip1"}[plan.Runner]
			if (plan.Launcher == nil) != (plan.Missing != "") || (plan.Runner == Qemu) != plan.Emulated || goos != "" && plan.GOOS != goos {
				t.Errorf("%s/%s: %+v", c.goos, c.goarch, plan)
			}
		}
		for runner, want := range map[Runner]string{Native: c.native, Qemu: c.emulated, Wazero: "wasm"} {
			if got := strings.Join(by[runner], " "); got != want {
				t.Errorf("%+v runs %q by %s, want %q", machine, got, runner, want)
			}
		}
	}
}
