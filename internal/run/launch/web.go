package launch

import (
	"context"
	"io"
	"os/exec"
	"slices"
	"time"

	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/launch/web"
	"github.com/samebits/samebits/internal/run/target"
)

func (m *Machine) onWeb(t target.Target) Plan {
	if t.Name == target.Web()[0].Name {
		path, err := exec.LookPath("node")
		if err != nil {
			return Plan{Missing: "node is not on PATH: install Node.js (on Debian, the package nodejs)"}
		}
		return Plan{Launcher: node(path), Runner: Node, Unproven: "Go's js builds need Node.js 18 or later"}
	}
	browser, err := web.FindBrowser(t.Name)
	if err != nil {
		return Plan{Missing: err.Error()}
	}
	// A browser takes seconds to start, which is worth waiting out a build for.
	hosts := &Wasm{idleTime: 30 * time.Second, start: func(ctx context.Context, program Program) (Process, error) {
		return AwaitedGoroutine(ctx, func(in io.Reader, out io.Writer) Exit {
			if err := browser.Host(ctx, web.Site{Binary: program.Path, Glue: program.Glue, Data: program.Data}, in, out); err != nil {
				return Exit{Code: -1, Signal: err.Error()}
			}
			return Exit{Code: -1, Signal: "the closing of its browser"}
		}), nil
	}}
	m.onClose(hosts.Close)
	return Plan{Launcher: hosts, Runner: Browser, Unproven: "The browser is " + browser.Path + ", and " + browser.Variable + " names another"}
}

// node runs a js program in Node.js, whose path it is.
type node string

func (n node) Start(ctx context.Context, program Program) (Process, error) {
	// Each call in Go is a call in wasm, and so deep recursion needs a deep stack.
	program = program.through(string(n), "--stack-size=4096", "--input-type=commonjs", "--eval", web.NodeScript, "--", program.Glue)
	program.Settings = slices.DeleteFunc(slices.Clone(program.Settings), func(s result.Setting) bool { return s.Variable == result.Processors })
	return direct{}.Start(ctx, program)
}
