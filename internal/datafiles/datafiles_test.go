package datafiles

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

func TestOnlyWhatGitConvertsVaries(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("there, CRLF outside a repository counts too")
	}
	root := t.TempDir()
	write := func(name, text string) string {
		path := filepath.Join(root, name)
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	write(".gitattributes", "*.bin -text\n*.lf text eol=lf\n")
	paths := []string{write("a *.txt", "1\n"), write("b.bin", "1\n"), write("c.lf", "1\n"), write("d.png", "\x00\n"), write("e.txt", "1\r\n"), write("f.txt", "1"), root}
	check := func(when, want string) {
		t.Helper()
		var names []string
		for _, path := range Varying(t.Context(), root, paths) {
			names = append(names, filepath.Base(path))
		}
		if got := fmt.Sprint(names); got != want {
			t.Errorf("%s: got %s, want %s", when, got, want)
		}
	}
	git := func(args ...string) {
		if out, err := exec.Command("git", append([]string{"-C", root, "-c", "core.autocrlf=false"}, args...)...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	check("outside a repository", "[a *.txt b.bin c.lf]")
	git("init")
	check("before a commit", "[a *.txt]")
	git("add", ".")
	write("a *.txt", "1\r\n")
	check("as Windows checks it out", "[a *.txt]")
	if text, err := Flipped(paths[0]); text != "1\n" || err != nil {
		t.Errorf("flipped, it is %q, %v", text, err)
	}
}
