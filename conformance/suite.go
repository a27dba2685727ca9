package conformance

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/samebits/samebits/internal/check"
	"github.com/samebits/samebits/internal/result"
	"github.com/samebits/samebits/internal/workers"
	"github.com/samebits/samebits/sim"
)

// A suite's specs may run in any order and in any process, but one at a time in each. Each works
// out what it needs, and keeps it for the others.
type suite struct {
	config
	scenarios func() []sim.Scenario
	pattern   string // the import path of the scenarios
	scratch   func() (string, error)
	err       error // why no spec can run

	checker   *check.Checker
	buildErr  error
	inProcess *workers.Worker
	hostRuns  map[string]check.HostRun
	reported  map[string]bool // the scenarios that a spec has already failed as unrepeatable or crashing
}

type spec struct {
	scenario, name string
	labels         []string
	run            func(context.Context) outcome
}

func newSuite(scenarios func() []sim.Scenario, options []Option, scratch func() (string, error)) *suite {
	s := &suite{scenarios: scenarios, scratch: scratch, hostRuns: map[string]check.HostRun{}, reported: map[string]bool{}}
	var configErr, packageErr error
	s.config, configErr = newConfig(options)
	s.pattern, packageErr = packageOf(scenarios)
	s.err = errors.Join(configErr, packageErr)
	return s
}

// packageOf finds the package that workers must import to get the same scenarios.
func packageOf(scenarios func() []sim.Scenario) (string, error) {
	name := runtime.FuncForPC(reflect.ValueOf(scenarios).Pointer()).Name()
	path, ok := strings.CutSuffix(name, ".Scenarios")
	if !ok {
		return "", fmt.Errorf("pass a package's own Scenarios function, not %q: other targets have to import it", name)
	}
	return url.PathUnescape(path) // symbol names escape the dots of a path's last part
}

func (s *suite) specs() []spec {
	if s.err == nil {
		s.inProcess, s.err = workers.InProcess(context.Background(), s.scenarios)
	}
	if s.err != nil {
		return []spec{{"scenarios", "load", nil, func(context.Context) outcome { return outcome{failure: s.err.Error()} }}}
	}

	var specs []spec
	for _, sc := range s.inProcess.Scenarios {
		add := func(name string, run func(context.Context) (outcome, error), labels ...string) {
			labels = slices.Concat([]string{sc.Name, name}, codePath(sc.Name, sc.PerFloatClass), labels)
			specs = append(specs, spec{sc.Name, name, labels, func(ctx context.Context) outcome {
				o, err := run(ctx)
				if err != nil {
					o.failure = err.Error()
				}
				return o
			}})
		}
		add("host", func(ctx context.Context) (outcome, error) { return s.inThisProcess(ctx, s.inProcess, sc) })
		for _, hostCheck := range result.HostChecks() {
			add(string(hostCheck), func(ctx context.Context) (outcome, error) { return s.onHost(ctx, sc.Name, hostCheck) }, "host-check")
		}
		for _, t := range s.TargetsOrCore() {
			add(t.Name, func(ctx context.Context) (outcome, error) { return s.onTarget(ctx, sc.Name, t) })
		}
	}
	return specs
}

func codePath(name string, perFloatClass bool) []string {
	labels := []string{"portable"}
	if perFloatClass {
		labels[0] = "float"
	}
	if ending := name[strings.LastIndexAny(name, "-_.")+1:]; slices.Contains([]string{"q16", "q32", "float32", "float64", "ieee"}, ending) {
		labels = append(labels, ending)
	}
	return labels
}
