package program

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/samebits/samebits/internal/build"
	"github.com/samebits/samebits/internal/launch"
	"github.com/samebits/samebits/internal/memo"
	"github.com/samebits/samebits/internal/subject"
	"github.com/samebits/samebits/internal/toolchain/gotool"
	"github.com/samebits/samebits/internal/trace"
	"github.com/samebits/samebits/internal/worker/client"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/serve"
)

// tests is those of a package that match a pattern. Each runs in a process of its own, so that one
// that panics hides no other, and an experiment runs only the one that it is about.
type tests struct {
	pkg     *build.Package
	pattern string // as for go test -run
	listed  memo.Table[[]protocol.Scenario]
	// turn is held while a test runs. go test runs a package's tests one at a time, so they may
	// well share a file or a port.
	turn chan struct{}
}

// Tests finds the package that a pattern names, for those of its tests that match another. The caller must close it.
func Tests(ctx context.Context, pattern, testPattern string) (subject.Source, error) {
	if _, err := regexp.Compile(testPattern); err != nil {
		return nil, fmt.Errorf("--test: %w", err)
	}
	return findTests(ctx, build.Place{}, pattern, testPattern)
}

func findTests(ctx context.Context, place build.Place, pattern, testPattern string) (subject.Source, error) {
	pkg, err := build.Find(ctx, place, pattern)
	if err != nil {
		return nil, err
	}
	t := &tests{pkg: pkg, pattern: testPattern, turn: make(chan struct{}, 1)}
	if len(pkg.TestGoFiles)+len(pkg.XTestGoFiles) == 0 {
		err = fmt.Errorf("%s has no tests", pattern)
	} else {
		err = pkg.Reload(ctx, t.recipe())
	}
	if err != nil {
		return nil, errors.Join(err, pkg.Close())
	}
	if pkg.Name != "main" { // go test applies no other package's profile
		pkg.Profile, pkg.Warnings = "", nil
	}
	return t, nil
}

func (t *tests) recipe() build.Recipe    { return build.Recipe{Main: t.pkg.ImportPath, Test: true} }
func (t *tests) Package() *build.Package { return t.pkg }
func (t *tests) Close() error            { return t.pkg.Close() }

func (t *tests) About() subject.About {
	about := subject.AboutPackage(t.pkg)
	about.Words, about.Entry, about.Golden = append(about.Words, "--test="+t.pattern), subject.Tests, subject.GoldenNone
	about.Lacks = map[subject.Ability]string{
		subject.Drive:       "a test runs by itself",
		subject.AnySettings: "a test may rely on how the machine is set up",
	}
	return about
}

func (t *tests) In(ctx context.Context, moduleDir string) (subject.Source, error) {
	return findTests(ctx, build.Place{Go: gotool.Go{Dir: moduleDir}}, t.pkg.ImportPath, t.pattern)
}

func (t *tests) Worker(ctx context.Context, plan launch.Plan, variant build.Variant, timeout time.Duration) (*client.Worker, error) {
	binary, err := compile(ctx, t.pkg, t.recipe(), plan, variant)
	if err != nil {
		return nil, err
	}
	program := testBinary{t, binary.Path, plan.Allow(timeout)}
	// Listing also shows whether the binary can start here, so every target does it.
	names, err := program.list(ctx, plan)
	if err != nil {
		return nil, err
	}
	scenarios, err := t.listed.Get(ctx, func() ([]protocol.Scenario, error) { return program.scenarios(ctx, plan, names) })
	if err != nil {
		return nil, err
	}
	// Waiting for a turn is no hang, so each test keeps its own time.
	const endless = 1000 * time.Hour
	w := newWorker(plan, endless, scenarios, func(s *session, name string) serve.Adapter { return program.run(s, name) })
	describeBuild(w, t.pkg, binary, variant)
	return w, nil
}

// A testBinary is the tests as built for one target.
type testBinary struct {
	*tests
	path    string
	timeout time.Duration // for one test
}

var testName = regexp.MustCompile(`^(Test|Example|Fuzz)[\pL\pN_]*$`)

// list returns the top-level tests that match. A slash starts the pattern for subtests.
func (b testBinary) list(ctx context.Context, plan launch.Plan) (names []string, err error) {
	top, _, _ := strings.Cut(b.pattern, "/")
	exit, err := b.execute(&session{ctx: ctx, plan: plan}, []string{"-test.list=(?:" + top + ")"}, func(line string) {
		if testName.MatchString(line) {
			names = append(names, line)
		}
	})
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("the test binary %v", exit)
	}
	if err != nil && ctx.Err() == nil {
		err = &launch.StartError{Target: plan.Name, Cause: err}
	}
	return names, err
}

// scenarios returns one for each test in which something matches. Only running a test shows what subtests it has.
func (b testBinary) scenarios(ctx context.Context, plan launch.Plan, names []string) (scenarios []protocol.Scenario, err error) {
	for _, name := range names {
		if strings.Contains(b.pattern, "/") {
			if v := b.run(&session{ctx: ctx, plan: plan}, name); v.err == nil && !v.hasSubtests && !v.failed {
				continue
			}
		}
		scenarios = append(scenarios, protocol.Scenario{Name: name, Ticks: 1, Players: 1})
	}
	if scenarios == nil {
		err = fmt.Errorf("--test %q matches no test of %s", b.pattern, b.pkg.Pattern)
	}
	return scenarios, err
}

// execute runs the binary in its package's folder, as go test does, and passes on each line that it prints.
func (b testBinary) execute(s *session, args []string, each func(line string)) (launch.Exit, error) {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-s.ctx.Done():
		return launch.Exit{}, s.ctx.Err()
	}
	// Starting includes the compiling of wasm.
	ctx, stop := context.WithTimeout(s.ctx, b.timeout+client.StartAllowance)
	defer stop()
	lines, err := (&output{Call: Call{Name: "the test binary"}}).start(ctx, s, launch.Program{Path: b.path, Args: args, Dir: b.pkg.Dir})
	if err != nil {
		return launch.Exit{}, err
	}
	for lines.next() {
		each(string(lines.line))
	}
	exit, err := lines.end()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = &trace.Crash{Kind: trace.Hung, What: fmt.Sprintf("the test did not end in %v (--timeout allows more)", b.timeout)}
	}
	return exit, err
}
