package workflow

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

// step returns the script of the step with a name.
func step(t *testing.T, name string) string {
	t.Helper()
	found := regexp.MustCompile(`(?s)name: ` + name + `\n.*?run: \|\n((?: {10}[^\n]*\n)+)`).FindStringSubmatch(YAML)
	if found == nil {
		t.Fatalf("there is no step %q", name)
	}
	return found[1]
}

// bash runs a script with the options that GitHub gives to that shell.
func bash(t *testing.T, script string) *exec.Cmd {
	return exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", script)
}

func TestTheGoldensJobChoosesTheReleaseAndOffersAPatch(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the job runs on Linux")
	}
	dir, temp := t.TempDir(), t.TempDir()
	cmd := bash(t, `
		git init -q . && mkdir goldens
		printf 'module game\ngo 1.26.0\n' > go.mod
		`+step(t, "Choose the Go release")+`
		echo 'class 0a arm64 go1.26.10' > goldens/a@0a.golden; echo 'class 0b s390x go1.26.9' > goldens/a@0b.golden
		git add . && git -c user.name=n -c user.email=n@example.com commit -qm first
		`+step(t, "Choose the Go release")+`
		rm goldens/a@0b.golden; echo new > goldens/b.golden
		`+step(t, "Make the patch")+`
		git reset -q --hard && git apply --index "$RUNNER_TEMP/goldens.patch" && ls goldens && cat "$GITHUB_OUTPUT"`)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "RUNNER_TEMP="+temp, "GITHUB_WORKSPACE="+temp,
		"GITHUB_OUTPUT="+filepath.Join(temp, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"))
	if out, err := cmd.CombinedOutput(); err != nil || strings.Join(strings.Fields(string(out)), " ") != "a@0a.golden b.golden release=1.26.0 release=1.26.10" {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestTheCheckJobNamesOnlyTargetsThatTheGameBuildsFor(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the job runs on Linux")
	}
	for want, sources := range map[string]map[string]string{
		"amd64,386,wasm": {"game.go": `package game`},
		"amd64,386":      {"game.go": `package game`, "game_wasm.go": `package game; import _ "syscall/js"`},
		"amd64,wasm":     {"game.go": `package game; import "C"`, "game_wasm.go": `package game`},
		"amd64":          {"game.go": `package game; import "C"`},
	} {
		dir := t.TempDir()
		files := fstest.MapFS{"go.mod": {Data: []byte("module game\ngo 1.26.0\n")}}
		for name, source := range sources {
			files[name] = &fstest.MapFile{Data: []byte(source)}
		}
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		cmd := bash(t, step(t, "Add the targets that not every game builds for")+`cat "$GITHUB_ENV"`)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "CGO_ENABLED=1", "PACKAGE=.", "TARGETS=amd64", "GITHUB_ENV="+filepath.Join(dir, "env"))
		if out, err := cmd.Output(); err != nil || !strings.HasSuffix(string(out), "CHOSEN="+want+"\n") {
			t.Errorf("for %s: %v:\n%s", sources, err, out)
		}
	}
}
