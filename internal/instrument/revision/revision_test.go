package revision

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/mod/modfile"
)

func TestExportsAModuleInASubfolder(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	temp, _ := filepath.EvalSymlinks(t.TempDir()) // as git reports it
	top := filepath.Join(temp, "my repo")
	module := filepath.Join(top, "game")
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	run := func(args ...string) string {
		out, err := git(t.Context(), top, nil, append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"}, args...)...)
		must(err)
		return out
	}
	must(os.MkdirAll(module, 0o777))
	must(os.MkdirAll(filepath.Join(top, "inside"), 0o777))
	for name, text := range map[string]string{
		"go.mod":           "module game\nreplace (\n\tinside => ../inside\n\toutside => ../../outside\n\tuntracked => ./clone\n\tinside v1.0.0 => fork v1.0.1\n)\n",
		"../inside/go.mod": "module inside\n",
		"../go.work":       "use (\n\t./game\n\t./game/clone\n)\nreplace outside => ../outside\n",
		"rules.go":         "then",
		".gitattributes":   "rules.go export-ignore\n",
	} {
		must(os.WriteFile(filepath.Join(module, name), []byte(text), 0o666))
	}
	run("init")
	run("add", ".")
	run("commit", "-m", "First")
	must(os.WriteFile(filepath.Join(module, "rules.go"), []byte("now"), 0o666))
	run("add", ".")

	c, err := Export(t.Context(), module, "HEAD")
	must(err)
	if text, err := os.ReadFile(filepath.Join(c.Dir, "rules.go")); string(text) != "then" {
		t.Errorf("rules.go holds %q, %v", text, err)
	}
	text, err := os.ReadFile(filepath.Join(c.Dir, "go.mod"))
	must(err)
	mod, err := modfile.Parse("go.mod", text, nil)
	must(err)
	if len(mod.Replace) != 4 || mod.Replace[0].New.Path != "../inside" || mod.Replace[1].New.Path != filepath.Join(filepath.Dir(top), "outside") {
		t.Errorf("go.mod:\n%s", text)
	}
	clone := filepath.Join(module, "clone")
	text, err = os.ReadFile(filepath.Join(c.Dir, "..", "go.work"))
	must(err)
	work, err := modfile.ParseWork("go.work", text, nil)
	must(err)
	var uses []string
	for _, use := range work.Use {
		uses = append(uses, use.Path)
	}
	if mod.Replace[2].New.Path != clone || !slices.Equal(uses, []string{"./game", clone}) {
		t.Errorf("the untracked clone is at %s, and go.work uses %q", mod.Replace[2].New.Path, uses)
	}
	if work.Replace[0].New.Path != filepath.Join(filepath.Dir(top), "outside") {
		t.Errorf("go.work:\n%s", text)
	}
	if status := run("status", "--porcelain"); status != "M  game/rules.go" {
		t.Errorf("the index or the work tree changed: %q", status)
	}
	c.Remove()
	if _, err := os.Stat(c.Dir); err == nil {
		t.Error("the copy was left")
	}

	for _, rev := range []string{"absent", "--all", "HEAD:game"} {
		if _, err := Export(t.Context(), module, rev); err == nil {
			t.Errorf("%s was exported", rev)
		}
	}
}
