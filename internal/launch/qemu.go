package launch

import (
	"cmp"
	"context"
	"os/exec"

	"github.com/samebits/samebits/internal/target"
)

// qemu runs a Linux program for another processor under qemu-user.
type qemu struct{ path, goarch string }

func qemuName(goarch string) string {
	own := map[string]string{"amd64": "x86_64", "arm64": "aarch64", "loong64": "loongarch64", "mips64le": "mips64el"}
	return "qemu-" + cmp.Or(own[goarch], goarch)
}

func findEmulators() map[string]string {
	found := map[string]string{}
	for _, t := range target.All() {
		for _, suffix := range []string{"-static", ""} {
			if path, err := exec.LookPath(qemuName(t.GOARCH) + suffix); err == nil {
				found[t.GOARCH] = path
			}
		}
	}
	return found
}

func (q qemu) Ready(path string) error {
	_, _, err := sysroot(path, q.goarch)
	return err
}

func (q qemu) Start(ctx context.Context, program Program) (Process, error) {
	command := []string{q.path}
	if root, _, err := sysroot(program.Path, q.goarch); err != nil {
		return Process{}, err
	} else if root != "" {
		command = append(command, "-L", root)
	}
	switch q.goarch {
	case "amd64": // older qemu's default processor lacks FMA
		command = append(command, "-cpu", "max")
	case "mips64le": // Linux mends unaligned accesses; qemu does so only for a processor that allows them
		command = append(command, "-cpu", "Loongson-3A1000")
	}
	return direct{}.Start(ctx, program.through(command...))
}
