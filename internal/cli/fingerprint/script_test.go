package fingerprint

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

var samples = filepath.Join("..", "..", "..", "floatprobe", "testdata", "v1")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"fingerprint": func() { os.Exit(Main(os.Args[1:], os.Stdout, os.Stderr)) },
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: func(env *testscript.Env) error { return os.CopyFS(env.WorkDir, os.DirFS(samples)) },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits CODE ARGS... runs fingerprint and checks its exact exit code.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := exitCode(ts.Exec("fingerprint", args[1:]...)); got != int(args[0][0]-'0') {
					ts.Fatalf("exit code %d, want %s", got, args[0])
				}
			},
			// resave FORM FROM TO saves a file again as a Windows tool would.
			"resave": func(ts *testscript.TestScript, _ bool, args []string) {
				text := strings.ReplaceAll(ts.ReadFile(args[1]), "\n", "\r\n") + "\r\n"
				var err error
				switch args[0] {
				case "utf8-bom":
					text = "\ufeff" + text
				case "powershell":
					text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
				case "utf16-bare":
					text, err = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(text)
				}
				ts.Check(err)
				ts.Check(os.WriteFile(ts.MkAbs(args[2]), []byte(text), 0o600))
			},
		},
	})
}
