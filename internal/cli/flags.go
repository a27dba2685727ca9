package cli

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"time"

	"github.com/samebits/samebits/floatprobe"
	"github.com/samebits/samebits/internal/cli/command"
	"github.com/samebits/samebits/internal/engine/check"
	"github.com/samebits/samebits/internal/record/result"
	"github.com/samebits/samebits/internal/report"
	"github.com/samebits/samebits/internal/run/fleet"
	"github.com/samebits/samebits/internal/run/launch"
	"github.com/samebits/samebits/internal/run/subject"
	"github.com/samebits/samebits/internal/run/target"
	"github.com/samebits/samebits/internal/source/vet"
	"github.com/samebits/samebits/internal/sys/progress"
	"github.com/samebits/samebits/internal/toolchain/gotool"
)

// targetList is the value of --targets: nil if the flag is not given.
type targetList []target.Target

func (l *targetList) UnmarshalText(text []byte) error {
	list := string(text)
	for _, earlier := range *l { // the flag may be repeated
		list += "," + earlier.Name
	}
	var err error
	*l, err = target.Parse(list)
	return err
}

// playFlags is the flags of every command that builds and plays a package.
type playFlags struct {
	Pinned  bool          `help:"Build as samebits build does."`
	Timeout time.Duration `default:"30s" help:"How long one tick may take before it counts as hung; ten times that where it does not run natively here."`
	runnerFlag
}

// patterns is the value of a flag that may be repeated.
type patterns []*regexp.Regexp

func (p *patterns) UnmarshalText(text []byte) error {
	pattern, err := regexp.Compile(string(text))
	*p = append(*p, pattern)
	return err
}

// selection is the flags that check, update and explain share.
type selection struct {
	subjectFlags
	Targets targetList `placeholder:"LIST" help:"Targets, parted by commas, or core, all or web. Each must be able to run. By default, the core ones that can, and js."`
	Only    patterns   `name:"run" placeholder:"REGEXP" help:"Only the scenarios whose names match. Repeat it for more."`
	Goldens string     `placeholder:"DIR" help:"The folder of goldens (default: goldens at the module's root)."`
	playFlags
	JSON bool `name:"json" help:"Print the results as JSON."`
}

// withChecker builds the host's worker, calls do, and cleans up. The options add to the flags.
func (s selection) withChecker(ctx context.Context, streams command.Streams, options check.Options, do func(*check.Checker) error) error {
	options.Targets, options.Run, options.Goldens = s.Targets, s.Only, s.Goldens
	return s.withBuilder(ctx, streams, s.subjectFlags, func(builder *fleet.Builder) error {
		checker, err := check.New(ctx, builder, options)
		if err != nil {
			return err
		}
		if source, ok := builder.Subject.(subject.Source); ok {
			checker.Vet = func(ctx context.Context) (result.Vet, error) { return vetSubject(ctx, source, checker.Scenarios) }
			checker.Broken = func(ctx context.Context, promised map[string]floatprobe.Profile) (result.Vet, error) {
				return vet.Broken(ctx, vet.OptionsFor(source, false), promised)
			}
		}
		return do(checker)
	})
}

// withBuilder finds a subject, calls do, and removes what that built.
func (f playFlags) withBuilder(ctx context.Context, streams command.Streams, what subjectFlags, do func(*fleet.Builder) error) error {
	if f.Timeout <= 0 {
		return fmt.Errorf("--timeout must be above 0, not %v", f.Timeout)
	}
	runners, err := f.runners()
	if err != nil {
		return err
	}
	what.require(f.Pinned, "--pinned", subject.Rebuild)
	opened, err := what.open(ctx)
	if err != nil {
		return err
	}
	settings := gotool.Settings{GOHOSTOS: runtime.GOOS, GOHOSTARCH: runtime.GOARCH} // a command needs no Go
	if source, ok := opened.(subject.Source); ok {
		settings = source.Package().Settings
	}
	builder := &fleet.Builder{Subject: opened, Machine: thisMachine(ctx, settings, runners),
		Pinned: f.Pinned, Timeout: f.Timeout, Progress: progress.New(streams.Err)}
	defer builder.Progress.Clear()
	err = what.checkNeeds(opened.About())
	if prebuilt, ok := opened.(subject.Prebuilt); ok && err == nil {
		err = f.adopt(ctx, builder.Machine, prebuilt)
	}
	if err == nil {
		err = do(builder)
	}
	builder.Machine.Close()
	return errors.Join(err, opened.Close())
}

// adopt fails if no executable goes through a --runner, since that would seem to have been checked.
func (f playFlags) adopt(ctx context.Context, machine *launch.Machine, prebuilt subject.Prebuilt) error {
	if err := machine.Adopt(ctx, prebuilt.Executables()); err != nil {
		return err
	}
	given, _ := launch.ParseRunners(f.Runner) // They have been read before.
	for _, runner := range given {
		if _, used := machine.Runners.For(runner.Target); !used {
			return fmt.Errorf("--runner %q does not apply: only a command that is built for another processor goes through the runner of that", runner.Text)
		}
	}
	return nil
}

// print shows a report and turns it into the exit code.
func (s selection) print(streams command.Streams, r *result.Report) error {
	return s.finish(streams, report.NewStream(streams.Out), r)
}

// finish is print for a report whose text may have begun.
func (s selection) finish(streams command.Streams, text *report.Stream, r *result.Report) error {
	if !s.JSON {
		text.End(r)
	} else if err := report.JSON(streams.Out, r); err != nil {
		return err
	}
	if r.Failed() {
		return command.ErrFailed
	}
	return nil
}
