package program

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/sim"
)

// A verdict is the adapter for a test that has been run. Its state, from tick 1, is what failed.
// A skip is no failure, so it raises no alarm beside a pass.
type verdict struct {
	name string
	tick int
	err  error

	passed, failed bool // neither, if it was skipped or does not exist on this target
	hasSubtests    bool
	failedSubtests []string
	printed        []string // the last lines
}

// With -test.v=test2json, package testing starts its own lines with this byte.
const framing = "\x16"

var outcomeLine = regexp.MustCompile(`^\s*--- (PASS|FAIL|SKIP): (\S+) \(`)

func (b testBinary) run(s *session, name string) *verdict {
	v := &verdict{name: name}
	pattern, _ := b.pattern.narrowed(name)
	exit, err := b.execute(s, []string{"-test.run=" + pattern, "-test.v=test2json", "-test.paniconexit0"}, v.read)
	if v.err = err; exit.Code != 0 {
		v.passed, v.failed = false, true
		if exit.LastWords != "" {
			v.printed = append(v.printed, exit.LastWords)
		}
	}
	slices.Sort(v.failedSubtests) // parallel ones end in any order
	return v
}

func (v *verdict) read(line string) {
	const mostLines = 8
	own, framed, isFramed := strings.Cut(line, framing)
	if own = strings.TrimSpace(own); own != "" {
		v.printed = append(v.printed[max(0, len(v.printed)-mostLines+1):], fmt.Sprintf("%.300s", own))
	}
	outcome := outcomeLine.FindStringSubmatch(framed)
	switch {
	case !isFramed || outcome == nil:
	case outcome[2] == v.name:
		v.passed, v.failed = outcome[1] == "PASS", outcome[1] == "FAIL"
	case outcome[1] == "FAIL":
		v.failedSubtests = append(v.failedSubtests, outcome[2])
		fallthrough
	default:
		v.hasSubtests = true
	}
}

func (v *verdict) Step(tick int, _ []sim.Input) { v.tick = tick }

func (v *verdict) State(w *sim.Writer) {
	if v.tick == 0 {
		return
	}
	w.String(v.name, map[bool]string{false: "ok", true: "FAIL"}[v.failed])
	for _, subtest := range v.failedSubtests {
		// Names are not hashed, and which subtest failed must be.
		w.String(subtest, "FAIL "+subtest)
	}
}

func (v *verdict) Err() error { return v.err }

func (v *verdict) Unsupported() string {
	if v.passed || v.failed {
		return ""
	}
	return "the test is skipped"
}

func (v *verdict) Ending() (ending protocol.Ending) {
	if v.failed {
		ending.Warnings = []string{strings.Join(slices.Concat(
			[]string{"run by itself, the test fails on the host, and a target where it fails too counts as agreeing"}, v.printed), "\n")}
	}
	return ending
}

func (v *verdict) Present(state *trace.State) {
	if v.failed {
		state.Remark = strings.Join(v.printed, "\n")
	}
}
