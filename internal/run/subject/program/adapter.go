package program

import (
	"cmp"
	"context"
	"io"
	"sync"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/run/launch"
	"github.com/samebits/samebits/internal/worker/protocol"
	"github.com/samebits/samebits/internal/worker/serve"
	"github.com/samebits/samebits/sim"
)

// A session starts the processes that one session of a worker stands for. They and their output end with it.
type session struct {
	ctx      context.Context
	plan     launch.Plan
	settings []result.Setting
	running  sync.WaitGroup
}

// newSession also returns the function that ends the session.
func newSession(ctx context.Context, plan launch.Plan, settings ...result.Setting) (s *session, end func()) {
	ctx, stop := context.WithCancel(ctx)
	s = &session{ctx: ctx, plan: plan, settings: settings}
	return s, func() {
		stop()
		s.running.Wait()
	}
}

// onEnd calls a function when the session ends, which waits for it.
func (s *session) onEnd(do func()) {
	s.running.Go(func() {
		<-s.ctx.Done()
		do()
	})
}

// newWorker returns a worker whose scenarios are played by adapters.
func newWorker(plan launch.Plan, scenarios []protocol.Scenario, adapt func(s *session, name string) serve.Adapter) *client.Worker {
	// Waiting for a turn is no hang, so each run keeps its own time.
	w := client.New(plan, client.Endless, func(ctx context.Context, settings []result.Setting) (launch.Process, error) {
		return launch.AwaitedGoroutine(ctx, func(in io.Reader, out io.Writer) launch.Exit {
			s, end := newSession(ctx, plan, settings...)
			defer end()
			worker := serve.Worker{Scenarios: func() (all []sim.Scenario) {
				for _, sc := range scenarios {
					all = append(all, sim.Scenario{Name: sc.Name, New: func(uint64) sim.Simulation { return adapt(s, sc.Name) }})
				}
				return all
			}}
			_ = worker.Serve(in, out) // It fails only once the pipes are closed.
			return launch.Exit{}
		}), nil
	})
	w.Scenarios, w.IgnoresZone = scenarios, !plan.HeedsTZ()
	return w
}

// describeBuild says what a worker of scenarios would say of itself. There is no float class: only
// code in the binary could take a fingerprint, and the module need not have samebits.
func describeBuild(w *client.Worker, pkg *build.Package, diagnostics []byte, variant build.Variant) {
	w.Go, w.Diagnostics = cmp.Or(variant.Toolchain, pkg.Settings.GOVERSION), diagnostics
	w.Fingerprint = floatprobe.Fingerprint{OS: w.GOOS, Arch: w.GOARCH, Go: w.Go, Fuses: w.Fuses && !variant.Switches.NoFusion}
}
