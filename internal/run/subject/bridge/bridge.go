// Package bridge is the subject for a game in any language, which links one of the bridges and is driven over a socket.
//
// The worker is a goroutine of this process. It serves ordinary scenarios, whose simulations pass each call on to
// the game's process, so the checks need no special case. A simulation has no way to return an error, and so it
// panics with a [trace.Crash] when the game fails. docs/reference/bridge-protocol.md describes the messages.
package bridge

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/samebits/samebits/internal/record/floatops"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/run/build"
	"github.com/samebits/samebits/internal/run/client"
	"github.com/samebits/samebits/internal/run/launch"
	"github.com/samebits/samebits/internal/run/subject"
	"github.com/samebits/samebits/internal/worker/search"
	"github.com/samebits/samebits/internal/worker/serve"
	"github.com/samebits/samebits/internal/worker/trace"
)

type bridged struct{ subject.Commands }

// Open returns the subject for a game's command line. Each variant has the form LABEL=COMMAND.
func Open(words, variants []string) (subject.Prebuilt, error) {
	if len(words) == 0 {
		return nil, errors.New("--bridge needs the game's command after --, as in: samebits check --bridge -- ./game --headless")
	}
	commands, err := subject.FindCommands(words, variants)
	return bridged{commands}, err
}

func (b bridged) About() subject.About {
	return b.Describe(subject.About{Words: []string{"--bridge"}, Owner: "--bridge",
		Lacks: map[subject.Ability]string{subject.Overlap: "a bridge holds one match at a time"}})
}

// Worker starts the game once, to learn its scenarios.
func (b bridged) Worker(ctx context.Context, plan launch.Plan, _ build.Variant, timeout time.Duration) (*client.Worker, error) {
	if plan.Runner == launch.SSH || plan.Runner == launch.Wazero {
		return nil, plan.Refusal(errors.New("a game that runs there can't connect to this machine's loopback address"))
	}
	program, err := b.Program(plan)
	if err != nil {
		return nil, err
	}
	s := starter{plan, program, plan.Allow(timeout)}
	first, err := s.start(ctx, nil)
	if err != nil {
		return nil, refusal(ctx, plan, err)
	}
	first.close()
	if len(first.hello.offers) == 0 {
		return nil, fmt.Errorf("%s: there is nothing to check: give its bridge at least one scenario", program.Path)
	}
	description, err := serve.Describe(first.hello.scenarios(nil))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", program.Path, err)
	}
	// Each call keeps its own time, so that a hang is reported with what the game has printed.
	w := client.New(plan, client.Endless, s.startWorker)
	w.Description, w.IgnoresZone = *description, !plan.HeedsTZ()
	w.Operations = func(ctx context.Context) (floatops.Fingerprint, error) {
		fingerprint, err := s.takeFingerprint(ctx)
		return fingerprint, refusal(ctx, plan, err)
	}
	return w, nil
}

// refusal makes an error of a crash that happened outside any match, since that is no finding.
func refusal(ctx context.Context, plan launch.Plan, err error) error {
	if crash, ok := trace.AsCrash(err); ok && ctx.Err() == nil {
		return plan.Refusal(errors.New(crash.What))
	}
	return errors.Join(ctx.Err(), err)
}

// startWorker starts one whose game gets some settings.
func (s starter) startWorker(ctx context.Context, settings []result.Setting) (launch.Process, error) {
	return launch.AwaitedGoroutine(ctx, func(in io.Reader, out io.Writer) launch.Exit {
		session := &session{start: func() (*game, error) { return s.start(ctx, settings) }}
		defer session.close()
		worker := serve.Worker{Scenarios: session.scenarios, Remote: true, Search: search.WithoutHooks}
		_ = worker.Serve(in, out) // It fails only once the pipes are closed.
		return launch.Exit{}
	}), nil
}
