package target

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatEachHostRuns(t *testing.T) {
	qemu := map[string]string{}
	for _, t := range All() {
		qemu[t.qemu] = "/bin/qemu-" + t.qemu
	}
	const foreign = "arm riscv64 ppc64le s390x loong64 mips64le"
	for _, c := range []struct {
		host             Host
		native, emulated string
	}{
		{Host{"linux", "amd64", 3, nil}, "amd64 amd64-nofma amd64-v3 386", ""},
		{Host{"linux", "amd64", 4, qemu}, "amd64 amd64-nofma amd64-v3 386", "arm64 " + foreign},
		{Host{"linux", "amd64", 2, nil}, "amd64 amd64-nofma 386", ""},
		{Host{"linux", "amd64", 2, qemu}, "amd64 amd64-nofma 386", "amd64-v3 arm64 " + foreign},
		{Host{"linux", "arm64", 0, nil}, "arm64", ""},
		{Host{"linux", "arm64", 0, qemu}, "arm64", "amd64 amd64-nofma amd64-v3 " + foreign},
		{Host{"darwin", "amd64", 3, qemu}, "amd64 amd64-nofma amd64-v3", ""},
		{Host{"darwin", "arm64", 0, qemu}, "arm64", ""},
		{Host{"windows", "amd64", 3, qemu}, "amd64 amd64-nofma amd64-v3 386", ""},
		{Host{"windows", "arm64", 0, nil}, "arm64", ""},
	} {
		by := map[Runner][]string{}
		for _, target := range All() {
			plan := c.host.Plan(target)
			by[plan.Runner] = append(by[plan.Runner], plan.Name)
			goos := map[Runner]string{Native: c.host.GOOS, Qemu: "linux", Wazero: "wasip1"}[plan.Runner]
			if (plan.Runner == "") != (plan.Missing != "") || (plan.Runner == Qemu) != (plan.Emulator != nil) ||
				goos != "" && !slices.Contains(plan.BuildEnv, "GOOS="+goos) {
				t.Errorf("%s/%s: %+v", c.host.GOOS, c.host.GOARCH, plan)
			}
		}
		for runner, want := range map[Runner]string{Native: c.native, Qemu: c.emulated, Wazero: "wasm"} {
			if got := strings.Join(by[runner], " "); got != want {
				t.Errorf("%+v runs %q by %s, want %q", c.host, got, runner, want)
			}
		}
	}
}

func TestParse(t *testing.T) {
	for list, want := range map[string]int{"all": 12, "core": 6, "core,s390x": 7, " ARM64, amd64,arm64,": 2, "": 0, ",": 0, "amd46": 0} {
		if got, err := Parse(list); len(got) != want || (err != nil) != (want == 0) {
			t.Errorf("Parse(%q) gives %d targets and %v, want %d", list, len(got), err, want)
		}
	}
}
