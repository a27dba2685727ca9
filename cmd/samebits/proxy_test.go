package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

// publish puts a folder, which has no go.mod, on a module proxy of the script's own. From then on the script has a
// module cache of its own too, so that no other run meets the module. The shared cache serves all other modules.
func publish(ts *testscript.TestScript, _ bool, args []string) {
	dir, m := ts.MkAbs(args[0]), module.Version{Path: args[1], Version: args[2]}
	proxy := filepath.Join(ts.Getenv("WORK"), ".proxy")
	versions := filepath.Join(proxy, m.Path, "@v")
	var archive bytes.Buffer
	ts.Check(zip.CreateFromDir(&archive, m, dir))
	ts.Check(os.MkdirAll(versions, 0o777))
	for suffix, content := range map[string][]byte{
		".zip": archive.Bytes(), ".mod": []byte("module " + m.Path + "\n"), ".info": fmt.Appendf(nil, `{"Version":%q}`, m.Version),
	} {
		ts.Check(os.WriteFile(filepath.Join(versions, m.Version+suffix), content, 0o666))
	}
	if cache := filepath.Join(ts.Getenv("WORK"), ".modules"); ts.Getenv("GOMODCACHE") != cache {
		url := func(dir string) string { return "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/") }
		ts.Setenv("GOPROXY", url(proxy)+","+url(filepath.Join(ts.Getenv("GOMODCACHE"), "cache", "download")))
		ts.Setenv("GOMODCACHE", cache)
		ts.Setenv("GOSUMDB", "off")
		ts.Setenv("GOFLAGS", ts.Getenv("GOFLAGS")+" -modcacherw")
	}
}
